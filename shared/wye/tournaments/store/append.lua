-- Append one command to a tournament's log, if that still ends where the caller saw it end, and write all that
-- follows from it. With no entry to add, it only writes the rest again. Returns 1 if it did, and otherwise 0.
-- Further KEYS are lists. `belongs` has a 1 or a 0 for each, and further ARGV are for the inbox.
local log, due, summaries, inbox = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local tournament, seen_id, seen_check, id, entry, now, summary, position, belongs = unpack(ARGV, 1, 9)

-- Scripts do not roll back, so every check comes before the first write.
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if (last and last[1] or '0-0') ~= seen_id or (last and last[2][2]:sub(1, 8) ~= seen_check) then return 0 end
-- Each of these fails if its key has the wrong type.
redis.call('ZCARD', due)
redis.call('SCARD', inbox)

if id ~= '' then redis.call('XADD', log, id, 'e', entry) end
redis.call('ZADD', due, 'LT', now, tournament)
for at = 10, #ARGV do redis.call('SADD', inbox, ARGV[at]) end
redis.call('HSET', summaries, tournament, summary)
for at = 5, #KEYS do
  if belongs:sub(at - 4, at - 4) == '1' then
    redis.call('ZADD', KEYS[at], 0, position)
  else
    redis.call('ZREM', KEYS[at], position)
  end
end
return 1
