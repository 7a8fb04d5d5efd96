-- Append one command's events, with all that follows from them, if the log still ends where the caller saw it end.
-- Returns 1 if it did, 0 if the log has moved on, and -1 if the log is in the archive.
-- ARGV ends with the channels on which `update` is announced. With none, the projector announces the command.
local log, outbox, stale, feed, deadlines, pending_ai, archived, done = unpack(KEYS)
local match, seen_id, seen_check, id, check, at, events, relist, milestones, deadline, ai_since, done_seconds, update = unpack(ARGV)
local first_channel = 14

-- Scripts do not roll back, so every check comes before the first write.
if done and redis.call('EXISTS', done) == 1 then return 0 end
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if not last and redis.call('HEXISTS', archived, match) == 1 then return -1 end
if (last and last[1] or '0-0') ~= seen_id or (last and last[2][2] ~= seen_check) then return 0 end
-- Each of these fails if its key has the wrong type.
local is_urgent = #ARGV < first_channel or ai_since ~= ''
if is_urgent then redis.call('XLEN', outbox) end
if milestones ~= '' then redis.call('XLEN', feed) end
local was_stale = redis.call('ZSCORE', stale, match)
local old_deadline = redis.call('ZSCORE', deadlines, match)
local was_ai_turn = redis.call('ZSCORE', pending_ai, match)

-- A full store refuses a script at its first write or not at all.
redis.call('XADD', log, id, 'h', check, 'e', events)
if is_urgent then
  redis.call('XADD', outbox, '*', 'm', match, 'l', relist)
  if was_stale then redis.call('ZREM', stale, match) end
elseif not was_stale then
  redis.call('ZADD', stale, at, match)
end
if milestones ~= '' then redis.call('XADD', feed, '*', 'm', match, 'k', milestones) end
if deadline ~= '' then redis.call('ZADD', deadlines, deadline, match) elseif old_deadline then redis.call('ZREM', deadlines, match) end
if ai_since ~= '' then redis.call('ZADD', pending_ai, ai_since, match) elseif was_ai_turn then redis.call('ZREM', pending_ai, match) end
if done then redis.call('SET', done, 1, 'EX', done_seconds) end
-- The store syncs its file before it writes to any client, so no subscriber hears of what a crash could lose.
for index = first_channel, #ARGV do redis.call('SPUBLISH', ARGV[index], update) end
return 1
