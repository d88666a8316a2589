-- Starts a new generation, which evicts at one stroke every entry that was not
-- used during the last. It waits until that one has lasted ARGV[2] microseconds,
-- and until all changes from before it have left the log.
-- 'turned' is when this generation began, and 'turnedAt' is the log's position then.
if not open then return STALE end
local time, turned = now(), call('HMGET', metaKey, 'turned', 'turnedAt')
if not lasted(turned[1], ARGV[2]) or trimmed < tonumber(turned[2]) then return 0 end
persist(false)
call('UNLINK', idleCountsKey)
if call('EXISTS', countsKey) == 1 then call('RENAME', countsKey, idleCountsKey) end
persist(true)
call('HSET', metaKey, 'generation', whole(generation + 1), 'turned', whole(time), 'turnedAt', whole(seq))
return 1
