-- Note that a query process is alive. Only one note in each period reaches the disk.
local set_repl = redis.set_repl or function() end -- fakeredis has none.
local now, saved_each = tonumber(ARGV[1]), tonumber(ARGV[2])
local before = tonumber(redis.call('GET', KEYS[1])) or 0
if math.floor(now / saved_each) == math.floor(before / saved_each) then set_repl(redis.REPL_REPLICA) end
redis.call('SET', KEYS[1], ARGV[1], 'EX', 365 * 86400)
