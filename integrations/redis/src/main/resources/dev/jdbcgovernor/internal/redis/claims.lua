-- Carries out one member's steps in one queue, each a word and two arguments, and returns its news.
caller, news = ARGV[1], early_news
open(ARGV[3])
local limit, max_waiting, rate = tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])

-- Whether a waiter may have become admissible, and whether the caller is told the counts.
local unfilled, counts = false, false

local function waiting()
  return call('ZCARD', urgent) + call('ZCARD', ordinary) + call('ZCARD', paused)
end

-- Claims that can never be granted stand apart, where they hold up no other member's.
local function line_up(claim, lane, waited_us)
  call('ZADD', limit == 0 and paused or lane, now_us() - waited_us, claim)
  unfilled, counts = true, true
end

local function ask(claim, number, lane)
  local nobody_waits = call('EXISTS', urgent, ordinary) == 0
  if unfilled and not nobody_waits then
    fill()
    nobody_waits = call('EXISTS', urgent, ordinary) == 0
  end
  unfilled = false
  local free = nobody_waits and free_slots(limit) or 0
  if free > 0 and take_token(rate) then
    call('SADD', holders, claim)
    notify(caller, (free > 1 and 'granted-with-spare ' or 'granted ') .. number)
  elseif max_waiting >= 0 and waiting() >= max_waiting then
    counts = true
    notify(caller, 'refused ' .. number)
  else
    line_up(claim, lane, 0)
    notify(caller, 'queued ' .. number)
  end
end

-- Where a slot is free, the waiter is held back by the rate, and a loan would not help it.
local function plead(claim, plea)
  if limit == 0 or free_slots(limit) > 0 then
    return
  end
  local told = {[caller] = true}
  for _, holder in ipairs(running()) do
    local member = member_of(holder)
    if not told[member] then
      told[member] = true
      notify(member, 'plea ' .. claim .. ' ' .. plea)
    end
  end
end

local function lend(claim, offer)
  local kind, borrower = string.match(offer, '^(%S+) (.*)')
  local lane, overtakes
  if borrower == '' then
    borrower, lane, overtakes = next_in_line()
  else
    lane = call('ZSCORE', urgent, borrower) and urgent or call('ZSCORE', ordinary, borrower) and ordinary
  end
  if borrower and lane and take_token(select(2, quota_of(borrower))) then
    step_out(borrower, lane, overtakes)
    link(claim, borrower)
    tell(borrower, 'borrowed', kind)
  else
    tell(claim, 'unlent')
  end
end

for i = next_step, #ARGV, 3 do
  local step, number, detail = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local claim = caller .. ' ' .. number
  if step == 'ask' then
    ask(claim, number, detail == 'urgent' and urgent or ordinary)
  elseif step == 'drop' then
    drop(claim)
    unfilled = true
  elseif step == 'wait' or step == 'wait-urgent' then
    line_up(claim, step == 'wait' and ordinary or urgent, detail)
  elseif step == 'hold' then
    call('SADD', holders, claim)
  elseif step == 'plead' then
    plead(claim, detail)
  elseif step == 'lend' then
    lend(claim, detail)
  elseif step == 'refund' and rate > 0 then
    set_tokens(tokens(rate) + 1)
    unfilled = true
  elseif step == 'look' then
    unfilled, counts = true, true
  elseif step == 'leave' then
    forget(caller)
    unfilled = true
  elseif step == 'enter' then
    call('HSET', state, 'quota ' .. caller, ARGV[4] .. ' ' .. ARGV[6])
    call('PERSIST', state)
    call('SADD', root .. 'queues:' .. caller, queue)
  end
end

if unfilled then
  fill()
end
if counts then
  -- First, so that a refusal can tell them.
  local moves = call('HGET', state, 'moves') or 0
  table.insert(news, 1, 'counts ' .. call('SCARD', holders) .. ' ' .. waiting() .. ' ' .. moves)
end
return news
