-- Change a player's record, if it exists and its password is the one that the caller saw.
-- ARGV: that password, then pairs of field and value. An empty value removes the field.
local player = KEYS[1]
if redis.call('EXISTS', player) == 0 or (redis.call('HGET', player, 'password') or '') ~= ARGV[1] then return 0 end
for at = 2, #ARGV, 2 do
  if ARGV[at + 1] == '' then redis.call('HDEL', player, ARGV[at]) else redis.call('HSET', player, ARGV[at], ARGV[at + 1]) end
end
return 1
