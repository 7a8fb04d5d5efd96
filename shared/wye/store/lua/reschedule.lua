-- Set a match's deadline and owed AI move again, unless an append has just done so.
local log, deadlines, owed = KEYS[1], KEYS[2], KEYS[3]
local match, id, check, deadline, owed_since = unpack(ARGV)

local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if last and (last[1] ~= id or last[2][2] ~= check) then return 0 end
if deadline == '' then redis.call('ZREM', deadlines, match) else redis.call('ZADD', deadlines, deadline, match) end
if owed_since == '' then redis.call('ZREM', owed, match) else redis.call('ZADD', owed, owed_since, match) end
return 1
