-- Change a player's record, if it exists and the credentials that the caller checked still hold.
-- ARGV: the password's hash that was checked, or '*'; the field of the caller's token, or ''; which other
-- tokens to revoke ('', 'session' or 'all'); then pairs of field and value. An empty value removes the field.
local player, password, token, revoke = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
if redis.call('EXISTS', player) == 0 then return 0 end
if password ~= '*' and (redis.call('HGET', player, 'password') or '') ~= password then return 0 end
if token ~= '' and redis.call('HEXISTS', player, token) == 0 then return 0 end

for at = 4, #ARGV, 2 do
  if ARGV[at + 1] == '' then redis.call('HDEL', player, ARGV[at]) else redis.call('HSET', player, ARGV[at], ARGV[at + 1]) end
end
if redis.call('HEXISTS', player, 'guest') == 0 then redis.call('PERSIST', player) end
-- Chosen here and not by the caller, who would miss a token that was issued since it looked.
for _, field in ipairs(revoke == '' and {} or redis.call('HKEYS', player)) do
  if field:sub(1, 6) == 'token:' and field ~= token then
    if revoke == 'all' or cjson.decode(redis.call('HGET', player, field)).kind == revoke then
      redis.call('HDEL', player, field)
    end
  end
end
return 1
