-- Set a match's deadline and pending AI move again, unless an append has just done so.
local log, deadlines, pending_ai = unpack(KEYS)
local match, id, check, deadline, ai_since = unpack(ARGV)

local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if last and (last[1] ~= id or last[2][2] ~= check) then return 0 end
if deadline == '' then redis.call('ZREM', deadlines, match) else redis.call('ZADD', deadlines, deadline, match) end
if ai_since == '' then redis.call('ZREM', pending_ai, match) else redis.call('ZADD', pending_ai, ai_since, match) end
return 1
