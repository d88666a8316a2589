-- Carries out n commands: the histories, their indexes, the counts and the log
-- change together. It is the rule of thumb.Snapshot.Apply.
--
-- KEYS: a token for this call, then each command's history and index.
-- ARGV: deadline, backlog limit, history limit, the clock's greatest lead, the caller's
--       time, then n users, n notes, n actions and n ends of log lines. An action is '-', '+', '~' to
--       toggle, a time to thumb at, or '-' and the time of the only thumb to take back.
-- Returns the generation, the log's position before and after, the changes, and for each command
-- 8 * count + 4 * full + 2 * changed + active, or -4 if it must be sent again, less 1
-- if its history is not cached, and less 2 if its count is not.
if not open then return STALE end
persist(false)
local time = now()
if time > tonumber(ARGV[2]) then return redis.error_reply('LATE the caller has given up') end
if seq - drained >= tonumber(ARGV[3]) then return redis.error_reply('BACKLOG the log is at its limit') end

-- A history this large is indexed as it grows, since its first reader would wait too long for that.
local LARGE_HISTORY = 5000
local limit, n = tonumber(ARGV[4]), (#ARGV - 6) / 4
local users, notes, actions, authors = 6, 6 + n, 6 + 2 * n, 6 + 3 * n
local known, counts = cached(users + 1, users + n), countsOf(ARGV, notes + 1, notes + n)
local clock, lead, date = tonumber(meta[6]), tonumber(ARGV[5]), tonumber(ARGV[6])
-- Redis's clock dates the thumbs. If it is far from the caller's, the one nearer the last thumb does.
if math.abs(date - time) <= lead or math.abs(time - clock) < math.abs(date - clock) then date = time end
if clock < date or clock > date + lead then clock = date end -- as in thumb.Time.Next
local reply, lines, moved, waiting = {tonumber(generation), seq, seq, ''}, {}, {}, {}

-- The token is the first change. A call that arrives a second time stops here,
-- and so does one that finds Redis out of memory, with nothing done.
if not call('SET', KEYS[6], '', 'NX', 'PX', '10000') then return redis.error_reply('RESENT this call has run before') end

for i = 1, n do
  local user, note = ARGV[users + i], ARGV[notes + i]
  -- A count that was edited by hand must not stop the script half way.
  local count = moved[note] or math.max(tonumber(counts[i]) or 0, 0)
  if not known[i] or counts[i] == '-1' or waiting[user] then
    -- The user's later commands are sent again too, so that they keep their order.
    waiting[user], reply[i + 4] = true, -4 - (known[i] and 0 or 1) - (counts[i] == '-1' and 2 or 0)
  else
    local history, index, action = KEYS[5 + 2 * i], KEYS[6 + 2 * i], ARGV[actions + i]
    -- Adding comes first: most commands add, and a small hash is searched end to end each time.
    clock = clock + 1
    local since, sign, flags = #action > 1 and action or whole(clock), nil, nil
    local retracts = #action == 17
    if action ~= '-' and not retracts and call('HSETNX', history, note, since) == 1 then
      local size = call('HLEN', history)
      if size == HASH_TABLE_FROM then makeHashTable(history) end
      if size > limit then
        call('HDEL', history, note)
        flags = 4
      else
        if call('EXISTS', index) == 1 then call('ZADD', index, '0', since .. note) end
        if size >= LARGE_HISTORY then extendIndex(user, history, index, 8) end
        sign, flags, count = '+', 3, count + 1
      end
    elseif action == '-' or action == '~' or retracts then
      since, flags = call('HGET', history, note), 0
      if since and retracts and '-' .. since ~= action then
        flags = 1
      elseif since then
        call('HDEL', history, note)
        call('ZREM', index, since .. note)
        sign, flags, count = '-', 2, math.max(count - 1, 0)
      end
    else
      flags = 1
    end
    if sign then
      moved[note] = count
      lines[#lines + 1] = sign .. since .. note .. ' ' .. user .. ' ' .. ARGV[authors + i]
    end
    reply[i + 4] = 8 * count + flags
  end
end

if #lines > 0 then
  local fields = {}
  for note, count in pairs(moved) do
    fields[#fields + 1] = note
    fields[#fields + 1] = whole(count)
  end
  seq = seq + #lines
  reply[3], reply[4] = seq, table.concat(lines, '\n')
  call('HSET', countsKey, unpack(fields))
  persist(true)
  call('XADD', logKey, whole(seq) .. '-0', 'size', whole(#lines), 'at', whole(time), 'changes', reply[4])
  call('HSET', metaKey, 'seq', whole(seq), 'clock', whole(clock))
end
return reply
