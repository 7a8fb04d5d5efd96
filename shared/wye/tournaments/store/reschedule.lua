-- Set when a tournament is next looked at, unless something has come since the caller looked.
local log, due, inbox = KEYS[1], KEYS[2], KEYS[3]
local tournament, seen_id, time = ARGV[1], ARGV[2], ARGV[3]

local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= seen_id or redis.call('EXISTS', inbox) == 1 then return 0 end
if time == '' then redis.call('ZREM', due, tournament) else redis.call('ZADD', due, time, tournament) end
return 1
