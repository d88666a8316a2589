-- Reads a page of history for each of n calls.
--
-- KEYS: each call's history and index.
-- ARGV: the most thumbs to index; n users; n limits, negative to read from the latest down; and n starts: a rank, or '(' and a member to pass.
-- Returns the generation and the log's position, then a text for each call: the size of the history
-- followed by the page's members, or -1 if it is not cached, or why its index is not whole.
if not open then return STALE end
persist(false)
local n, budget = (#KEYS - 5) / 2, tonumber(ARGV[2])
local known, reply = cached(3, n + 2), {generation, whole(seq)}
for i = 1, n do
  local index, limit, start = KEYS[5 + 2 * i], tonumber(ARGV[2 + n + i]), ARGV[2 + 2 * n + i]
  local size, spent = -1, 0
  if known[i] then size, spent = extendIndex(ARGV[2 + i], KEYS[4 + 2 * i], index, budget) end
  reply[2 + i], budget = whole(size), budget - spent
  if size >= 0 then
    local rank, page = tonumber(start), nil
    if limit < 0 then
      page = rank and call('ZREVRANGE', index, start, whole(rank - limit - 1)) or call('ZREVRANGEBYLEX', index, start, '-', 'LIMIT', '0', whole(-limit))
    else
      page = rank and call('ZRANGE', index, start, whole(rank + limit - 1)) or call('ZRANGEBYLEX', index, start, '+', 'LIMIT', '0', whole(limit))
    end
    reply[2 + i] = reply[2 + i] .. ' ' .. table.concat(page, ' ')
  end
end
return reply
