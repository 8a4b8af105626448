-- Returns the time in milliseconds, and then the members whose leases have not run out.
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)
local reply = redis.call('ZRANGEBYSCORE', KEYS[1] .. 'members', now_ms + 1, '+inf')
table.insert(reply, 1, now_ms)
return reply
