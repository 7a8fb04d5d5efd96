-- Store a whole log, if the match has none and the archive's index still has the version that the caller saw.
-- ARGV: the match, that version or '', when the archiver is to look at it or '', and then the id, the check
-- and the events of each entry.
local log, archived, queue = unpack(KEYS)
local match, seen, due = unpack(ARGV, 1, 3)
if redis.call('EXISTS', log) == 1 or (redis.call('HGET', archived, match) or '') ~= seen then return 0 end
for at = 4, #ARGV, 3 do redis.call('XADD', log, ARGV[at], 'h', ARGV[at + 1], 'e', ARGV[at + 2]) end
if due ~= '' then redis.call('ZADD', queue, due, match) end
return 1
