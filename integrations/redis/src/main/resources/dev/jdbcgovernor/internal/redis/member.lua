-- Joins, renews a lease or leaves, and removes the members whose leases have run out.
-- Returns nothing to a member whose term is over. Otherwise it returns the version of the roll,
-- and the members too unless the caller has that version.
local action, member, term, lease_ms, known_roll = unpack(ARGV)
local members, terms, roll = root .. 'members', root .. 'terms', root .. 'roll'
local now_ms = math.floor(now_us() / 1000)

-- Not a counter, which would repeat itself after a loss of data.
local function change_roll()
  call('SET', roll, now_us())
end

local function remove(name)
  call('ZREM', members, name)
  call('HDEL', terms, name)
  change_roll()
  for _, used in ipairs(call('SMEMBERS', root .. 'queues:' .. name)) do
    open(used)
    forget(name)
    fill()
  end
end

local current = call('HGET', terms, member)
if action == 'join' and tonumber(current or 0) < tonumber(term) then
  call('HSET', terms, member, term)
  change_roll()
elseif current ~= term then
  return {}
end

if action == 'leave' then
  remove(member)
  return {}
end

call('ZADD', members, now_ms + lease_ms, member)
for _, silent in ipairs(call('ZRANGEBYSCORE', members, '-inf', now_ms)) do
  remove(silent)
end

local version = call('GET', roll) or '0'
if version == known_roll then
  return {version}
end
local reply = call('ZRANGE', members, 0, -1)
table.insert(reply, 1, version)
return reply
