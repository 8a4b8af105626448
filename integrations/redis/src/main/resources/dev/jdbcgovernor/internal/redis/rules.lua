-- Reads, replaces or restores the rules. Returns a version and a text; see SharedRules.
local key = KEYS[1] .. 'rules'
local action, given, text = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local version = tonumber(redis.call('HGET', key, 'version') or 0)

local function store(new_version)
  redis.call('HSET', key, 'version', string.format('%.0f', new_version), 'text', text)
  return {new_version, ''}
end

if action == 'read' then
  return {version, version > given and redis.call('HGET', key, 'text') or ''}
elseif action == 'restore' and version < given then
  return store(given)
elseif action == 'replace' and (given == version or given < 0) then
  -- Edits that began with no rules only count up, so that pushed rules which Redis lost replace them.
  if given >= 0 and version < 1e9 then
    return store(version + 1)
  end
  local time = redis.call('TIME')
  return store(math.max(version + 1, time[1] * 1000 + math.floor(time[2] / 1000)))
end
return {0, ''}
