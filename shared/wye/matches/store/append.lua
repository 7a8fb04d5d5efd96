-- Append one command's events, with all that follows from them, if the log still ends where the caller saw it end.
-- Returns 1 if it did, 0 if the log has moved on, and -1 if the log is in the archive.
local log, outbox, feed, deadlines, pending_ai, archived, done = unpack(KEYS)
local match, seen_id, seen_check, id, check, events, relist, milestones, deadline, ai_since, done_seconds = unpack(ARGV)

-- Scripts do not roll back, so every check comes before the first write.
if done and redis.call('EXISTS', done) == 1 then return 0 end
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if not last and redis.call('HEXISTS', archived, match) == 1 then return -1 end
if (last and last[1] or '0-0') ~= seen_id or (last and last[2][2] ~= seen_check) then return 0 end
-- Each of these fails if its key has the wrong type.
redis.call('XLEN', outbox)
redis.call('XLEN', feed)
redis.call('ZCARD', deadlines)
redis.call('ZCARD', pending_ai)

-- A full store refuses a script at its first write or not at all.
redis.call('XADD', log, id, 'h', check, 'e', events)
redis.call('XADD', outbox, '*', 'm', match, 'l', relist)
if milestones ~= '' then redis.call('XADD', feed, '*', 'm', match, 'k', milestones) end
if deadline == '' then redis.call('ZREM', deadlines, match) else redis.call('ZADD', deadlines, deadline, match) end
if ai_since == '' then redis.call('ZREM', pending_ai, match) else redis.call('ZADD', pending_ai, ai_since, match) end
if done then redis.call('SET', done, 1, 'EX', done_seconds) end
return 1
