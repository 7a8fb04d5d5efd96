-- Delete a log that the archive holds, if it still ends where the archived copy does.
local log, view, snapshot, archived = unpack(KEYS)
local match, version, check = unpack(ARGV)
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if not last then return redis.call('HGET', archived, match) == version and 1 or 0 end
if last[1] ~= version .. '-0' or last[2][2] ~= check then return 0 end
-- Deleting comes first, since a full store lets a script go on once it has written.
redis.call('DEL', log, view, snapshot)
redis.call('HSET', archived, match, version)
return 1
