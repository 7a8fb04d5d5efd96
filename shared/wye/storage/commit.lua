-- Append events to a ledger's stream and change its tables, if all that the caller read still holds.
-- KEYS: the stream, then the tables. ARGV: the stream's last id (when mending), then counted runs of
-- checks (table, field, value), writes (command, table, two arguments) and events.
local stream, tip, at = KEYS[1], ARGV[1], 2

local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
if tip ~= '' and tip ~= (last and last[1] or '0-0') then return 'moved' end
local hashes = tonumber(ARGV[at])
for table = 2, hashes + 1 do
  if tip == '' and last and redis.call('HEXISTS', KEYS[table], '@') == 0 then return 'wiped' end
end
at = at + 1
for _ = 1, tonumber(ARGV[at]) do
  local stored = redis.call('HGET', KEYS[tonumber(ARGV[at + 1])], ARGV[at + 2])
  if (stored or '') ~= ARGV[at + 3] then return 'moved' end
  at = at + 3
end

at = at + 1
for _ = 1, tonumber(ARGV[at]) do
  local command, key = ARGV[at + 1], KEYS[tonumber(ARGV[at + 2])]
  if ARGV[at + 4] == '' then
    redis.call(command, key, ARGV[at + 3])
  else
    redis.call(command, key, ARGV[at + 3], ARGV[at + 4])
  end
  at = at + 4
end
for event = at + 1, #ARGV do redis.call('XADD', stream, '*', 'e', ARGV[event]) end
if not last then
  for table = 2, hashes + 1 do redis.call('HSET', KEYS[table], '@', 1) end
end
return 'done'
