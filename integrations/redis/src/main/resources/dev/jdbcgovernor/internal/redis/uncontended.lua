-- The fast path of claims.lua. It runs before queue.lua, because defining that file's functions
-- costs as much as an admission.
-- While nobody waits or borrows and there is no rate, a slot is just a member of a set.
-- It stops at the first step that needs more.
if redis.call('HGET', KEYS[1] .. 'terms', ARGV[1]) ~= ARGV[2] then
  return {'stale'}
end
local next_step, early_events = 7, {}
if ARGV[6] == '-1' then
  local call, base = redis.call, KEYS[1] .. 'queue:' .. ARGV[3]
  if call('EXISTS', base .. ':urgent', base .. ':ordinary', base .. ':paused', base .. ':loans') == 0 then
    local holders = base .. ':holders'
    repeat
      local step, number = ARGV[next_step], ARGV[next_step + 1]
      local free = step == 'ask' and ARGV[4] - call('SCARD', holders) or 0
      if step == 'drop' then
        call('SREM', holders, ARGV[1] .. ' ' .. number)
      elseif free > 0 then
        call('SADD', holders, ARGV[1] .. ' ' .. number)
        early_events[#early_events + 1] = (free > 1 and 'granted-with-spare ' or 'granted ') .. number
      else
        break
      end
      next_step = next_step + 3
    until next_step > #ARGV
    if next_step > #ARGV then
      return early_events
    end
  end
end

