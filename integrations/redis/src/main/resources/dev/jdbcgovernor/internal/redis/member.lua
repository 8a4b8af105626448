-- Joins, renews a lease or leaves, and removes the members whose leases have run out.
-- Returns nothing to a member whose term is over. Otherwise it returns the version of the roll,
-- and the members too unless the caller has that version.
local root = KEYS[1]
local action, member, term, lease_ms, known_roll = unpack(ARGV)
local members, terms, roll = root .. 'members', root .. 'terms', root .. 'roll'
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

-- Not a counter, which would repeat itself after a loss of data.
local function change_roll()
  redis.call('SET', roll, time[1] .. '.' .. time[2])
end

local function remove(name)
  redis.call('ZREM', members, name)
  redis.call('HDEL', terms, name)
  change_roll()
end

local current = redis.call('HGET', terms, member)
if action == 'join' and tonumber(current or 0) < tonumber(term) then
  redis.call('HSET', terms, member, term)
  change_roll()
elseif current ~= term then
  return {}
end

if action == 'leave' then
  remove(member)
  return {}
end

redis.call('ZADD', members, now_ms + lease_ms, member)
for _, silent in ipairs(redis.call('ZRANGEBYSCORE', members, '-inf', now_ms)) do
  remove(silent)
end

local version = redis.call('GET', roll) or '0'
if version == known_roll then
  return {version}
end
local reply = redis.call('ZRANGE', members, 0, -1)
table.insert(reply, 1, version)
return reply
