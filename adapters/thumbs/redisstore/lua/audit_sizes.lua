-- Measures entries for the job without stamping them as used, and frees the
-- histories that have been evicted.
--
-- KEYS: each user's history and index. ARGV: the users, then the notes.
-- Returns the log's position, then each history's size and each note's count:
-- -1 if it is not cached, and -2 for a count that is no number.
if not open then return STALE end
local reply, users = {seq}, (#KEYS - 5) / 2
for i = 1, users do
  local history, index, stamp = KEYS[4 + 2 * i], KEYS[5 + 2 * i], call('HGET', usersKey, ARGV[i + 1])
  reply[i + 1] = -1
  if isLive(stamp) then
    reply[i + 1] = call('HLEN', history)
  elseif stamp ~= 'loading ' .. generation then
    call('UNLINK', history, index)
    call('HDEL', usersKey, ARGV[i + 1])
    call('HDEL', metaKey, 'indexing:' .. ARGV[i + 1])
  end
end
for i = users + 2, #ARGV do
  local count = call('HGET', countsKey, ARGV[i]) or call('HGET', idleCountsKey, ARGV[i])
  reply[i] = not count and -1 or string.match(count, '^%d+$') and tonumber(count) or -2
end
return reply
