-- Runs one member's steps in one queue, each a word and two arguments, and returns its events.
caller, events = ARGV[1], early_events
open(ARGV[3])
local limit, max_waiting, rate = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])

-- Whether a waiter may have become admissible, and whether the caller is told the counts.
local may_admit, counts = false, false

local function waiting()
  return call('ZCARD', urgent) + call('ZCARD', ordinary) + call('ZCARD', paused)
end

-- The claims of a member whose limit is 0 wait in a separate set, so that they delay no other member's.
local function enqueue(claim, waiters, waited_us)
  call('ZADD', limit == 0 and paused or waiters, now_us() - waited_us, claim)
  may_admit, counts = true, true
end

local function ask(claim, number, waiters)
  local nobody_waits = call('EXISTS', urgent, ordinary) == 0
  if may_admit and not nobody_waits then
    admit_waiters()
    nobody_waits = call('EXISTS', urgent, ordinary) == 0
  end
  may_admit = false
  local free = nobody_waits and free_slots(limit) or 0
  if free > 0 and take_token(rate) then
    call('SADD', holders, claim)
    notify(caller, (free > 1 and 'granted-with-spare ' or 'granted ') .. number)
  elseif max_waiting >= 0 and waiting() >= max_waiting then
    counts = true
    notify(caller, 'refused ' .. number)
  else
    enqueue(claim, waiters, 0)
    notify(caller, 'queued ' .. number)
  end
end

-- Where a slot is free, the waiter is held back by the rate, and a loan would not help it.
local function request_loan(claim, request)
  if limit == 0 or free_slots(limit) > 0 then
    return
  end
  local notified = {[caller] = true}
  for _, holder in ipairs(running()) do
    local member = member_of(holder)
    if not notified[member] then
      notified[member] = true
      notify(member, 'plea ' .. claim .. ' ' .. request)
    end
  end
end

local function lend(claim, offer)
  local kind, borrower = string.match(offer, '^(%S+) (.*)')
  local waiters, overtakes
  if borrower == '' then
    borrower, waiters, overtakes = next_waiter()
  else
    waiters = call('ZSCORE', urgent, borrower) and urgent or call('ZSCORE', ordinary, borrower) and ordinary
  end
  if borrower and waiters and take_token(select(2, quota_of(borrower))) then
    dequeue(borrower, waiters, overtakes)
    record_loan(claim, borrower)
    notify_claim(borrower, 'borrowed', kind)
  else
    notify_claim(claim, 'unlent')
  end
end

for i = next_step, #ARGV, 3 do
  local step, number, detail = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local claim = caller .. ' ' .. number
  if step == 'ask' then
    ask(claim, number, detail == 'urgent' and urgent or ordinary)
  elseif step == 'drop' then
    drop(claim)
    may_admit = true
  elseif step == 'wait' or step == 'wait-urgent' then
    enqueue(claim, step == 'wait' and ordinary or urgent, detail)
  elseif step == 'hold' then
    call('SADD', holders, claim)
  elseif step == 'plead' then
    request_loan(claim, detail)
  elseif step == 'lend' then
    lend(claim, detail)
  elseif step == 'refund' and rate > 0 then
    set_tokens(tokens(rate) + 1)
    may_admit = true
  elseif step == 'look' then
    may_admit, counts = true, true
  elseif step == 'leave' then
    drop_claims_of(caller)
    may_admit = true
  elseif step == 'enter' then
    call('HSET', state, 'quota ' .. caller, ARGV[4] .. ' ' .. ARGV[6])
    call('PERSIST', state)
    call('SADD', root .. 'queues:' .. caller, queue)
  end
end

if may_admit then
  admit_waiters()
end
if counts then
  -- The counts come first, so that the message of a refusal can include them.
  local moves = call('HGET', state, 'moves') or 0
  table.insert(events, 1, 'counts ' .. call('SCARD', holders) .. ' ' .. waiting() .. ' ' .. moves)
end
return events
