-- Returns those of the commands in ARGV that this user may not run. Redis 6 cannot tell.
local denied, name = {}, KEYS[1] .. 'all'
if redis.acl_check_cmd then
  for _, command in ipairs(ARGV) do
    local checked, allowed = pcall(redis.acl_check_cmd, command, name, name, name)
    if checked and not allowed then
      table.insert(denied, command)
    end
  end
end
return denied
