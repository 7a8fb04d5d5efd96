-- Note how far the service is known to have worked on these partitions. A gap becomes an outage.
-- KEYS: the heartbeat and the outbox of each. `query_age` is how long ago a query process was last alive.
local now, gap, least, kept, query_age = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
for at = 1, #KEYS, 2 do
  local heartbeat = redis.call('HMGET', KEYS[at], 'beat', 'outages')
  local beat, outages = tonumber(heartbeat[1]), heartbeat[2] or ''
  -- A player who has not been shown a move cannot answer it.
  local oldest = redis.call('XRANGE', KEYS[at + 1], '-', '+', 'COUNT', 1)[1]
  local shown = math.min(now - query_age, oldest and tonumber(oldest[1]:match('%d+')) or now)
  local reached
  if not beat then
    reached = now
  elseif now - beat <= gap then
    -- Many processes beat, and one write among them is enough.
    reached = shown - beat >= least and shown
  elseif now - shown <= gap then
    reached, outages = now, string.format('%s%013.0f-%013.0f ', outages, beat, now):sub(-28 * kept)
  end
  if reached then redis.call('HSET', KEYS[at], 'beat', string.format('%.0f', reached), 'outages', outages) end
end
