-- One queue's slots, waiters and rate. The scripts that change them begin with this file.
-- A claim is "<member> <number>". After admit_waiters(), nobody waits whom the limits would let run.
local root, call = KEYS[1], redis.call
local MAX_OVERTAKES = 4

-- The member that gets its events in the reply. All other members get them on their channels.
local caller
local events = {}

local queue, holders, loans, urgent, ordinary, paused, state

local function open(name)
  local base = root .. 'queue:' .. name
  queue, holders, loans, state = name, base .. ':holders', base .. ':loans', base .. ':state'
  urgent, ordinary, paused = base .. ':urgent', base .. ':ordinary', base .. ':paused'
end

local clock
local function now_us()
  if not clock then
    local time = call('TIME')
    clock = time[1] * 1000000 + time[2]
  end
  return clock
end

local function member_of(claim)
  return string.match(claim, '^%S+')
end

local function notify(member, event)
  if member == caller then
    events[#events + 1] = event
  else
    call('PUBLISH', root .. 'claims:' .. member, queue .. ' ' .. event)
  end
end

local function notify_claim(claim, event, detail)
  local member, number = string.match(claim, '^(%S+) (%S+)')
  notify(member, event .. ' ' .. number .. (detail and ' ' .. detail or ''))
end

-- The rate is a bucket that holds a tenth of a second's starts, and at least one.
local function tokens(rate)
  local left, at = unpack(call('HMGET', state, 'tokens', 'tokens_at'))
  local most = math.ceil(rate / 10)
  return left and math.min(most, left + math.max(0, now_us() - at) * rate / 1000000) or most
end

local function set_tokens(left)
  call('HSET', state, 'tokens', left, 'tokens_at', now_us())
end

-- Without a token, also returns the microseconds until there is one.
local function take_token(rate)
  if rate < 0 then
    return true
  end
  local left = tokens(rate)
  if left < 1 then
    return false, math.ceil((1 - left) / rate * 1000000)
  end
  set_tokens(left - 1)
  return true
end

local function free_slots(limit)
  return limit < 0 and math.huge or limit - call('SCARD', holders)
end

-- Members' rules can differ, as during a roll-out. Each claim is judged by its own member's.
local function quota_of(claim)
  local quota = call('HGET', state, 'quota ' .. member_of(claim)) or '-1 -1'
  local limit, rate = string.match(quota, '(%S+) (%S+)')
  return tonumber(limit), tonumber(rate)
end

-- Returns the oldest waiter. A waiter inside a transaction (urgent) may overtake it a few times.
local function next_waiter()
  local first_urgent = call('ZRANGE', urgent, 0, 0, 'WITHSCORES')
  local first_ordinary = call('ZRANGE', ordinary, 0, 0, 'WITHSCORES')
  if not first_urgent[1] then
    return first_ordinary[1], ordinary
  elseif not first_ordinary[1] or tonumber(first_urgent[2]) <= tonumber(first_ordinary[2]) then
    return first_urgent[1], urgent
  elseif tonumber(call('HGET', state, 'overtakes') or 0) < MAX_OVERTAKES then
    return first_urgent[1], urgent, true
  end
  return first_ordinary[1], ordinary
end

local function dequeue(claim, waiters, overtakes)
  call('ZREM', waiters, claim)
  call('HINCRBY', state, 'moves', 1)
  if overtakes then
    call('HINCRBY', state, 'overtakes', 1)
  elseif waiters == ordinary then
    call('HDEL', state, 'overtakes')
  end
end

local function admit_waiters()
  while call('EXISTS', urgent, ordinary) > 0 do
    local claim, waiters, overtakes = next_waiter()
    local limit, rate = quota_of(claim)
    if free_slots(limit) <= 0 then
      return
    end
    local taken, wait_us = take_token(rate)
    if not taken then
      -- Redis has no timers, so the first waiter's member runs one.
      return notify(member_of(claim), string.format('wake %.0f', wait_us))
    end
    dequeue(claim, waiters, overtakes)
    call('SADD', holders, claim)
    notify_claim(claim, 'granted')
  end
end

-- Claims that share a slot form a chain, of which only the first is among the holders.
local function record_loan(lender, borrower)
  call('HSET', loans, 'borrower ' .. lender, borrower, 'lender ' .. borrower, lender)
end

local function drop(claim)
  local held = call('SREM', holders, claim) == 1
  if call('EXISTS', loans) == 1 then
    local lender, borrower = unpack(call('HMGET', loans, 'lender ' .. claim, 'borrower ' .. claim))
    call('HDEL', loans, 'lender ' .. claim, 'borrower ' .. claim)
    if lender and borrower then
      record_loan(lender, borrower)
    elseif borrower then
      call('HDEL', loans, 'lender ' .. borrower)
      call('SADD', holders, borrower)
      notify_claim(borrower, 'granted')
    elseif lender then
      call('HDEL', loans, 'borrower ' .. lender)
      notify_claim(lender, 'returned')
    end
  end
  if not held and call('ZREM', ordinary, claim) == 0 and call('ZREM', urgent, claim) == 0 then
    call('ZREM', paused, claim)
  end
end

-- Returns the claims that hold a slot or have borrowed one.
local function running()
  local claims = call('SMEMBERS', holders)
  for _, field in ipairs(call('HKEYS', loans)) do
    claims[#claims + 1] = string.match(field, '^lender (.*)')
  end
  return claims
end

local function drop_claims_of(member)
  local function drop_own(claims)
    for _, claim in ipairs(claims) do
      if member_of(claim) == member then
        drop(claim)
      end
    end
  end
  drop_own(running())
  for _, waiters in ipairs({urgent, ordinary, paused}) do
    drop_own(call('ZRANGE', waiters, 0, -1))
  end
  call('HDEL', state, 'quota ' .. member)
  call('SREM', root .. 'queues:' .. member, queue)
  -- The rate outlives its last member for a while, or each short job would begin with a burst.
  if not string.find(table.concat(call('HKEYS', state), ' '), 'quota ') then
    call('EXPIRE', state, 86400)
  end
end

