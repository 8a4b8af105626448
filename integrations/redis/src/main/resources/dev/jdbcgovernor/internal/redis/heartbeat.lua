-- Joins, renews a lease or leaves, and removes the members whose leases have run out.
-- Returns nothing to a member whose generation has ended. Otherwise it returns the version of the
-- member list, and the members too unless the caller has that version.
local action, member, generation, lease_ms, known_version = unpack(ARGV)
local members, generations, members_version = root .. 'members', root .. 'terms', root .. 'roll'
local now_ms = math.floor(now_us() / 1000)

-- The version is a time, because a counter would repeat itself after a loss of data.
local function change_members_version()
  call('SET', members_version, now_us())
end

local function remove(name)
  call('ZREM', members, name)
  call('HDEL', generations, name)
  change_members_version()
  for _, used in ipairs(call('SMEMBERS', root .. 'queues:' .. name)) do
    open(used)
    drop_claims_of(name)
    admit_waiters()
  end
end

local current = call('HGET', generations, member)
if action == 'join' and tonumber(current or 0) < tonumber(generation) then
  call('HSET', generations, member, generation)
  change_members_version()
elseif current ~= generation then
  return {}
end

if action == 'leave' then
  remove(member)
  return {}
end

call('ZADD', members, now_ms + lease_ms, member)
for _, expired in ipairs(call('ZRANGEBYSCORE', members, '-inf', now_ms)) do
  remove(expired)
end

local version = call('GET', members_version) or '0'
if version == known_version then
  return {version}
end
local reply = call('ZRANGE', members, 0, -1)
table.insert(reply, 1, version)
return reply
