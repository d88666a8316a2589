-- Reads counts, and users' thumbs, for several calls.
--
-- KEYS: the history of each call that has a user.
-- ARGV: for each call its user or '0', its number of notes, and the notes.
-- Returns the generation and the log's position, then for each call its counts and a letter for each
-- note: y or n. The letters are '?' if the user's history is not cached.
if not open then return STALE end
persist(false)
local reply, at, key = {generation, whole(seq)}, 2, 5
while ARGV[at] do
  local first, last = at + 2, at + 1 + ARGV[at + 1]
  local letters = ''
  if ARGV[at] ~= '0' then
    key, letters = key + 1, '?'
    if cached(at, at)[1] then
      local times = call('HMGET', KEYS[key], unpack(ARGV, first, last))
      for i = 1, #times do times[i] = times[i] and 'y' or 'n' end
      letters = table.concat(times)
    end
  end
  reply[#reply + 1] = table.concat(countsOf(ARGV, first, last), ' ')
  reply[#reply + 1] = letters
  at = last + 1
end
return reply
