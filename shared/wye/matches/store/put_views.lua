-- Store a batch of projections and snapshots. KEYS: log, view and snapshot of each. ARGV: six values for each.
for index = 0, #KEYS / 3 - 1 do
  local log, view, snapshot = unpack(KEYS, 3 * index + 1, 3 * index + 3)
  local id, check, projection, view_seconds, state, snapshot_seconds = unpack(ARGV, 6 * index + 1, 6 * index + 6)
  local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
  -- A slow worker must not put an old view over a newer one. An old snapshot only costs a short replay.
  if last and last[1] == id and last[2][2] == check then redis.call('SET', view, projection, 'EX', view_seconds) end
  if last then redis.call('SET', snapshot, state, 'EX', snapshot_seconds) end
end
return 1
