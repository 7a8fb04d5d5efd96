-- Delete a ledger's oldest events, and the values that they wrote once, now that the archive holds them.
-- ARGV: the field that notes how far this has come, the id of the last such event, and then the values' keys.
local stream, facts = unpack(KEYS)
redis.call('XTRIM', stream, 'MINID', ARGV[2])
for at = 3, #ARGV do redis.call('HDEL', facts, ARGV[at]) end
redis.call('HSET', facts, ARGV[1], ARGV[2])
return 1
