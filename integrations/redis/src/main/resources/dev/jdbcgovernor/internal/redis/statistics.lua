-- Merges a member's changes to tables, and returns what the fleet knows; see SharedStatistics.
-- Times are in microseconds. All keys expire after a week without a change.
local root = KEYS[1]
local action, member, database = ARGV[1], ARGV[2], ARGV[3]
local columns_since, cursor = tonumber(ARGV[4]), tonumber(ARGV[5])
local base = root .. 'statistics:' .. database .. ':'
local touched = base .. 'touched'
local PAGE, MAX_TABLES, WEEK_S = 100, 20000, 7 * 24 * 3600
-- By this much a server's own record of an ANALYZE can seem later than the member's.
local SAME_RUN = 1000000
local NUMBERS = {'since', 'rows', 'changes', 'changed_at', 'bulk_at', 'analyzed_at', 'erased_at',
  'columns_at', 'claimed_at', 'taking', 'run_began', 'run_ended', 'run_took', 'run_covered'}
local TEXTS = {'holder', 'holder_term', 'run_by', 'run_columns'}

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local position = 5

local function take()
  position = position + 1
  return ARGV[position]
end

local function take_time()
  local ago = tonumber(take())
  return ago < 0 and 0 or now - ago
end

local function whole(number)
  return string.format('%.0f', number)
end

local function load(name)
  local state = {}
  local numbers = redis.call('HMGET', base .. 't:' .. name, unpack(NUMBERS))
  local texts = redis.call('HMGET', base .. 't:' .. name, unpack(TEXTS))
  for i, field in ipairs(NUMBERS) do state[field] = tonumber(numbers[i] or 0) end
  for i, field in ipairs(TEXTS) do state[field] = texts[i] or '' end
  if state.since == 0 then state.since = now end
  return state
end

-- Each change gets a stamp of its own, which a cursor can point between.
local function next_stamp()
  local last = redis.call('ZRANGE', touched, -1, -1, 'WITHSCORES')[2]
  return math.max(now, tonumber(last or 0) + 1)
end

local function save(name, state, stamp)
  local fields = {}
  for field, value in pairs(state) do
    table.insert(fields, field)
    table.insert(fields, type(value) == 'number' and whole(value) or value)
  end
  redis.call('HSET', base .. 't:' .. name, unpack(fields))
  redis.call('ZADD', touched, whole(stamp), name)
  for _, key in ipairs({base .. 't:' .. name, base .. 'c:' .. name, touched}) do
    redis.call('EXPIRE', key, WEEK_S)
  end
  if redis.call('ZCARD', touched) > MAX_TABLES then
    local oldest = redis.call('ZPOPMIN', touched)[1]
    redis.call('DEL', base .. 't:' .. oldest, base .. 'c:' .. oldest)
  end
end

-- A member that has died, or joined again, has lost its claims.
local function is_claimed(state)
  return state.holder ~= '' and redis.call('HGET', root .. 'terms', state.holder) == state.holder_term
end

local function merge(name, stamp)
  local rows, changes = tonumber(take()), tonumber(take())
  local changed_at, bulk_at, analyzed_at, erased = take_time(), take_time(), take_time(), take()
  local columns = base .. 'c:' .. name
  if erased == 'TABLE' then redis.call('DEL', base .. 't:' .. name) end
  local state = load(name)
  if erased ~= 'NOTHING' then
    redis.call('DEL', columns)
    state.erased_at = now
  end

  local known_until = math.max(state.since, state.analyzed_at + SAME_RUN, state.run_ended + SAME_RUN)
  if analyzed_at > known_until and not (is_claimed(state) and analyzed_at > state.claimed_at) then
    state.analyzed_at, state.changes, state.taking = analyzed_at, 0, 0
  end
  state.rows = state.rows + rows
  -- A reported change can be older than the last run, or than the one under way.
  if changed_at > state.analyzed_at then
    state.changes = state.changes + changes
    if changed_at <= state.claimed_at then state.taking = state.taking + changes end
  end
  state.changed_at = math.max(state.changed_at, changed_at)
  state.bulk_at = math.max(state.bulk_at, bulk_at)

  for _ = 1, tonumber(take()) do
    local use, at = take(), take_time()
    if (at >= state.erased_at or erased ~= 'NOTHING') and at > tonumber(redis.call('HGET', columns, use) or 0) then
      redis.call('HSET', columns, use, whole(at))
      state.columns_at = stamp
    end
  end
  return state
end

local function describe(name, state)
  local uses = {}
  local all = state.columns_at > columns_since and redis.call('HGETALL', base .. 'c:' .. name) or {}
  for i = 1, #all, 2 do
    local ago = now - tonumber(all[i + 1])
    if ago > WEEK_S * 1000000 then
      redis.call('HDEL', base .. 'c:' .. name, all[i])
    else
      table.insert(uses, {all[i], math.max(ago, 0)})
    end
  end
  return {name, state.since, state.rows, state.changes, state.changed_at,
    state.bulk_at > state.analyzed_at and state.bulk_at or 0, state.erased_at,
    state.run_by, state.run_began, state.run_ended, state.run_took, state.run_columns,
    state.run_covered, uses}
end

if action == 'release' then
  local name, took, columns = take(), tonumber(take()), take()
  local state = load(name)
  if state.holder == member then
    state.holder = ''
    if took >= 0 then
      state.changes = math.max(0, state.changes - state.taking)
      state.analyzed_at = state.claimed_at
      state.run_by, state.run_began, state.run_ended = member, state.claimed_at, now
      state.run_took, state.run_columns, state.run_covered = took, columns, state.taking
    end
    save(name, state, next_stamp())
  end
  return {}
end

local tables, sent, held_for = {}, {}, -1
while position < #ARGV do
  local name, stamp = take(), next_stamp()
  local state = merge(name, stamp)
  if action == 'claim' and is_claimed(state) and state.holder ~= member then
    held_for = math.max(now - state.claimed_at, 0)
  elseif action == 'claim' then
    state.holder, state.holder_term = member, redis.call('HGET', root .. 'terms', member) or ''
    state.claimed_at, state.taking = now, state.changes
  end
  save(name, state, stamp)
  sent[name] = true
  table.insert(tables, describe(name, state))
end
if action == 'claim' then
  return {now, cursor, 0, held_for, tables}
end

local page = redis.call('ZRANGEBYSCORE', touched, '(' .. whole(cursor), '+inf', 'WITHSCORES', 'LIMIT', 0, PAGE)
for i = 1, #page, 2 do
  if not sent[page[i]] then table.insert(tables, describe(page[i], load(page[i]))) end
  cursor = tonumber(page[i + 1])
end
return {now, cursor, #page == 2 * PAGE and 1 or 0, held_for, tables}
