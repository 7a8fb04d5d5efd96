-- Add a job to a fair queue, unless it waits there already. It is due when its owner's earlier jobs, and then
-- itself, would be done if the owner had a worker to themselves. Time here is the due time of the last job taken.
local jobs, progress, owner = unpack(KEYS)
local job, cost, seconds = unpack(ARGV)
if redis.call('ZSCORE', jobs, job) then return 0 end
local now = tonumber(redis.call('HGET', progress, 'due') or 0)
local due = string.format('%.0f', math.max(now, tonumber(redis.call('GET', owner) or 0)) + cost)
redis.call('SET', owner, due, 'EX', seconds)
redis.call('EXPIRE', progress, seconds)
return redis.call('ZADD', jobs, due, job)
