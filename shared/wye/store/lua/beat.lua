-- Note how far the service is known to have worked on these partitions. A gap becomes an outage.
-- KEYS: the pulse and the outbox of each. ARGV[4]: how long ago a query process last said that it was up.
local gap, least, kept, unwatched = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for at = 1, #KEYS, 2 do
  local pulse = redis.call('HMGET', KEYS[at], 'beat', 'outages')
  local beat, outages = tonumber(pulse[1]), pulse[2] or ''
  -- A player who has not been shown a move cannot answer it.
  local oldest = redis.call('XRANGE', KEYS[at + 1], '-', '+', 'COUNT', 1)[1]
  local shown = math.min(now - unwatched, oldest and tonumber(oldest[1]:match('%d+')) or now)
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
return now
