-- Store a whole log in place of one that was set aside. ARGV: the id, the check and the events of each entry.
local log, aside = unpack(KEYS)
if redis.call('EXISTS', log) == 1 then return 0 end
for at = 1, #ARGV, 3 do redis.call('XADD', log, ARGV[at], 'h', ARGV[at + 1], 'e', ARGV[at + 2]) end
redis.call('DEL', aside)
return 1
