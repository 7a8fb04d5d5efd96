-- Move a match in the archiver's queue, or take it out. One whose log has grown stays as it is.
local log, queue = unpack(KEYS)
local match, version, due = unpack(ARGV)
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if last and last[1] ~= version .. '-0' then return 0 end
redis.call('ZREM', queue, match)
if due ~= '' then redis.call('ZADD', queue, due, match) end
return 1
