-- Note how far the service is known to have worked on these partitions. A gap becomes an outage.
-- KEYS: the heartbeat, the outbox and the deadlines of each. `query_age` is how long ago a query process was alive.
local set_repl = redis.set_repl or function() end -- fakeredis has none.
local now, gap, least, kept, query_age = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local near, saved_each = tonumber(ARGV[6]), tonumber(ARGV[7])
for at = 1, #KEYS, 3 do
  local heartbeat = redis.call('HMGET', KEYS[at], 'beat', 'outages')
  local beat = tonumber(heartbeat[1])
  -- A player who has not been shown a move cannot answer it.
  local oldest = redis.call('XRANGE', KEYS[at + 1], '-', '+', 'COUNT', 1)[1]
  local shown = math.min(now - query_age, oldest and tonumber(oldest[1]:match('%d+')) or now)
  set_repl(redis.REPL_ALL)
  if not beat then
    redis.call('HSET', KEYS[at], 'beat', ARGV[1])
  elseif now - beat > gap then
    if now - shown <= gap then
      local outages = string.format('%s%013.0f-%013.0f ', heartbeat[2] or '', beat, now):sub(-28 * kept)
      redis.call('HSET', KEYS[at], 'beat', ARGV[1], 'outages', outages)
    end
  -- Many processes beat, and one write among them is enough.
  elseif shown - beat >= least then
    -- With no deadline near, most beats stay off the disk. A crash then seems to have begun a little earlier.
    if math.floor(shown / saved_each) == math.floor(beat / saved_each)
      and redis.call('ZCOUNT', KEYS[at + 2], '-inf', string.format('%.0f', now + near)) == 0 then
      set_repl(redis.REPL_REPLICA)
    end
    redis.call('HSET', KEYS[at], 'beat', string.format('%.0f', shown))
  end
end
