-- Reads a page of history for each of n calls. An index holds each thumb as its
-- time followed by its note, all at one score, so its order is that of the list.
--
-- KEYS: each call's index.
-- ARGV: n users, n limits, and n starts: a rank, or '(' and a member to pass.
-- Returns the generation, then for each call the size of the history, or -1 if
-- it is not cached, followed by the page's members.
if not open then return STALE end
local n = #KEYS - 5
local known, reply = cached(2, n + 1), {generation}
for i = 1, n do
  local index, limit, start = KEYS[5 + i], ARGV[1 + n + i], ARGV[1 + 2 * n + i]
  if known[i] then
    local rank = tonumber(start)
    local page = rank and call('ZREVRANGE', index, start, whole(rank + limit - 1))
      or call('ZREVRANGEBYLEX', index, start, '-', 'LIMIT', '0', limit)
    reply[i + 1] = whole(call('ZCARD', index)) .. ' ' .. table.concat(page, ' ')
  else
    reply[i + 1] = '-1 '
  end
end
return reply
