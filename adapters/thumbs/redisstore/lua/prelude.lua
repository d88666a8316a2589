-- Every script but swap.lua begins with this. Its first five keys are the partition's own,
-- and its first argument is the epoch that the caller believes in.
--
-- Numbers become text only through whole(): Lua's own conversion keeps 14 digits.
local call, unpack, tonumber = redis.call, unpack, tonumber
local metaKey, logKey, countsKey, idleCountsKey, usersKey = unpack(KEYS, 1, 5)

local function whole(n) return string.format('%d', n) end

local function now()
  local time = call('TIME')
  return time[1] * 1e6 + time[2]
end

-- lasted reports whether so many microseconds have passed since a time. So does a
-- time far in the future, which a wrong clock left behind and would hold up work until then.
local function lasted(since, micros) return math.abs(now() - since) >= tonumber(micros) end

-- After a deletion, even of nothing, Redis lets a script finish although it is out of memory.
local function allowWrites() call('HDEL', metaKey, '') end

-- persist says whether the next writes go to the disk and to replicas. Those to the cache
-- need not: a restart or a failover ends the epoch, and the next begins with a cold cache.
local function persist(on) redis.set_repl(on and redis.REPL_ALL or redis.REPL_NONE) end

-- Redis draws a new replication id when it starts and when it is promoted: at
-- just the moments when its data may have gone back in time.
local lineage = string.match(call('INFO', 'replication'), 'role:master.-master_replid:(%x+)')
if not lineage then return redis.error_reply('READONLY this Redis is a replica') end

local meta = call('HMGET', metaKey, 'epoch', 'lineage', 'generation', 'seq', 'trimmed', 'clock', 'drained')
local generation, seq, trimmed = meta[3], tonumber(meta[4]) or 0, tonumber(meta[5]) or 0
-- The log holds the changes after trimmed. MySQL was last seen with those up to drained.
local drained = tonumber(meta[7]) or trimmed
local open = meta[1] == ARGV[1] and meta[2] == lineage
local STALE = redis.error_reply('STALE the epoch has ended')

-- A history is cached if it was stamped in this generation or the one before.
local function isLive(stamp)
  return stamp == generation or tonumber(stamp) == generation - 1
end

-- cached tells which of the users ARGV[first..last] have their history here, and
-- stamps them as used. Out of memory, a stamp is skipped, and so is every change.
local function cached(first, last)
  local stamps = call('HMGET', usersKey, unpack(ARGV, first, last))
  for i = 1, #stamps do
    if stamps[i] ~= generation then
      stamps[i] = isLive(stamps[i])
      if stamps[i] then redis.pcall('HSET', usersKey, ARGV[first + i - 1], generation) end
    end
  end
  return stamps
end

-- countsOf returns the counts of notes[first..last], with '-1' for a
-- miss, and brings those of the generation before into this one.
local function countsOf(notes, first, last)
  local counts = call('HMGET', countsKey, unpack(notes, first, last))
  for i = 1, #counts do
    if not counts[i] then
      local note = notes[first + i - 1]
      local idle = call('HGET', idleCountsKey, note)
      if idle then redis.pcall('HSET', countsKey, note, idle) end
      counts[i] = idle or '-1'
    end
  end
  return counts
end

