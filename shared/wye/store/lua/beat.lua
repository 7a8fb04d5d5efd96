-- Note that commands are being taken on these partitions. A gap since the last beat becomes an outage.
local gap, least, kept = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local reply = {now}
for _, key in ipairs(KEYS) do
  local pulse = redis.call('HMGET', key, 'beat', 'outages')
  local beat, outages = tonumber(pulse[1]), pulse[2] or ''
  if beat and now - beat > gap then
    outages = string.format('%s%013.0f-%013.0f ', outages, beat, now):sub(-28 * kept)
  end
  -- Many processes beat, and one write among them is enough.
  if not beat or now - beat >= least then
    beat = now
    redis.call('HSET', key, 'beat', string.format('%.0f', now), 'outages', outages)
  end
  table.insert(reply, {beat, outages})
end
return reply
