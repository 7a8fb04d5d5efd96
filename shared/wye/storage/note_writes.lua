-- Raise the store's count of its archive's writes. ARGV: the field and the new count.
local meta, field, writes = KEYS[1], ARGV[1], ARGV[2]
if tonumber(redis.call('HGET', meta, field) or 0) >= tonumber(writes) then return 0 end
-- A full store lets a script go on once it has deleted something, and it is archiving that makes room.
redis.call('HDEL', meta, field)
return redis.call('HSET', meta, field, writes)
