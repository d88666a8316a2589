-- Reads a page of history for each of n calls. An index holds each thumb as its
-- time, in 16 digits, followed by its note, all at one score, so its order is the list's.
--
-- KEYS: each call's index.
-- ARGV: n users; n limits, negative to read from the latest down; and n starts: a rank, or '(' and a member to pass.
-- Returns the generation and the log's position, then a text for each call: the size
-- of the history, or -1 if it is not cached, followed by the page's members.
if not open then return STALE end
persist(false)
local n = #KEYS - 5
local known, reply = cached(2, n + 1), {generation, whole(seq)}
for i = 1, n do
  local index, limit, start = KEYS[5 + i], tonumber(ARGV[1 + n + i]), ARGV[1 + 2 * n + i]
  reply[2 + i] = '-1'
  if known[i] then
    local rank, page = tonumber(start), nil
    if limit < 0 then
      page = rank and call('ZREVRANGE', index, start, whole(rank - limit - 1)) or call('ZREVRANGEBYLEX', index, start, '-', 'LIMIT', '0', whole(-limit))
    else
      page = rank and call('ZRANGE', index, start, whole(rank + limit - 1)) or call('ZRANGEBYLEX', index, start, '+', 'LIMIT', '0', whole(limit))
    end
    reply[2 + i] = whole(call('ZCARD', index)) .. ' ' .. table.concat(page, ' ')
  end
end
return reply
