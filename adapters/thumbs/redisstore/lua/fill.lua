-- Fills the cache with what MySQL said after a miss.
--
-- An entry that is not cached has no undrained change, and entries are evicted only
-- when a new generation starts. So if the generation is still that of the miss, an
-- entry that is missing now has been missing ever since, and MySQL's value is current.
-- For the same reason, two fills of one history write the same thing.
--
-- KEYS: the history and index of each piece.
-- ARGV: the generation of the miss; a number of counts, each as note and count;
--       then for each piece its user, '1' if it is the history's last, its number
--       of thumbs, and each as note and time.
if not open then return STALE end
if ARGV[2] ~= generation then return 0 end
persist(false)

local at = 4 + 2 * ARGV[3]
for i = 4, at - 1, 2 do
  if call('HEXISTS', idleCountsKey, ARGV[i]) == 0 then call('HSETNX', countsKey, ARGV[i], ARGV[i + 1]) end
end

-- A user has at most one piece in a call.
local users, starts = {}, {}
for i = 1, (#KEYS - 5) / 2 do
  users[i], starts[i] = ARGV[at], at
  at = at + 3 + 2 * ARGV[at + 2]
end
if #users == 0 then return 1 end

local loading, stamps = 'loading ' .. generation, call('HMGET', usersKey, unpack(users))
local missing, fields, stale = {}, {}, {}
for i, stamp in ipairs(stamps) do
  if not isLive(stamp) then
    missing[#missing + 1] = i
    fields[#fields + 1], fields[#fields + 2] = users[i], loading
    if stamp ~= loading then stale[#stale + 1], stale[#stale + 2] = KEYS[4 + 2 * i], KEYS[5 + 2 * i] end
  end
end
if #missing == 0 then return 1 end
-- The stamps are the first write: out of memory, they stop the script.
call('HSET', usersKey, unpack(fields))
if #stale > 0 then call('UNLINK', unpack(stale)) end

for n, i in ipairs(missing) do
  local history, first, last = KEYS[4 + 2 * i], starts[i] + 3, (starts[i + 1] or at) - 1
  local ends, size = ARGV[first - 2] == '1', tonumber(ARGV[first - 1])
  if size > 0 then call('HSET', history, unpack(ARGV, first, last)) end
  if size >= HASH_TABLE_FROM then makeHashTable(history) end
  -- A history of several pieces is indexed now, since its first reader would wait too long for that.
  if not ends or stamps[i] == loading then addToIndex(KEYS[5 + 2 * i], ARGV, first, last) end
  if ends then fields[2 * n] = generation end
end
call('HSET', usersKey, unpack(fields))
return 1
