-- Store and announce a batch of projections. KEYS: log and view of each. ARGV: six values for each.
for index = 0, #KEYS / 2 - 1 do
  local log, view = KEYS[2 * index + 1], KEYS[2 * index + 2]
  local id, check, projection, seconds, update, channels = unpack(ARGV, 6 * index + 1, 6 * index + 6)
  local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
  -- A slow worker must not put an old view over a newer one.
  if last and last[1] == id and last[2][2] == check then
    redis.call('SET', view, projection, 'EX', seconds)
  end
  for channel in string.gmatch(channels, '%S+') do
    redis.call('PUBLISH', channel, update)
  end
end
return 1
