-- Append one command's events, with all that follows from them, if the log still ends where the caller saw it end.
local log, outbox, deadlines, owed, done = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local match, seen_id, seen_check, id, check, events, relist, deadline, owed_since, done_seconds = unpack(ARGV)

-- Scripts do not roll back, so every check comes before the first write.
if done and redis.call('EXISTS', done) == 1 then return 0 end
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= seen_id or (last and last[2][2] ~= seen_check) then return 0 end
redis.call('XLEN', outbox)
redis.call('ZCARD', deadlines)
redis.call('ZCARD', owed)

-- A full store refuses a script at its first write or not at all.
redis.call('XADD', log, id, 'h', check, 'e', events)
redis.call('XADD', outbox, '*', 'm', match, 'l', relist)
if deadline == '' then redis.call('ZREM', deadlines, match) else redis.call('ZADD', deadlines, deadline, match) end
if owed_since == '' then redis.call('ZREM', owed, match) else redis.call('ZADD', owed, owed_since, match) end
if done then redis.call('SET', done, 1, 'EX', done_seconds) end
return 1
