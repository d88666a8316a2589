-- Reads a page of history for each of n calls. An index holds each thumb as its
-- time, in 16 digits, followed by its note, all at one score, so its order is the list's.
--
-- An index is made when it is first read, a step at a time. apply.lua keeps up one that exists. So
-- it never holds a thumb that its history lacks, and it is whole once their sizes are equal.
--
-- KEYS: each call's history and index.
-- ARGV: the most thumbs to index; n users; n limits, negative to read from the latest down; and n starts: a rank, or '(' and a member to pass.
-- Returns the generation and the log's position, then a text for each call: the size of the history
-- followed by the page's members, or -1 if it is not cached, or -2 if its index needs more steps.
if not open then return STALE end
persist(false)
local n, budget = (#KEYS - 5) / 2, tonumber(ARGV[2])

-- indexed returns the size of an index, or nil unless it is whole after a step.
local function indexed(user, history, index)
  local size, held = call('HLEN', history), call('ZCARD', index)
  if held ~= size and budget > 0 then
    local place = 'indexing:' .. user
    local cursor, fields = unpack(call('HSCAN', history, call('HGET', metaKey, place) or '0', 'COUNT', whole(budget)))
    budget = budget - #fields / 2
    for i = 1, #fields, 2 do fields[i], fields[i + 1] = '0', fields[i + 1] .. fields[i] end
    -- Lua unpacks under 8,000 values, and Redis returns a small hash whole, whatever its settings call small.
    for first = 1, #fields, 4000 do held = held + call('ZADD', index, unpack(fields, first, math.min(first + 3999, #fields))) end
    if held > size then call('UNLINK', index) end -- it was edited by hand
    if held >= size or cursor == '0' then call('HDEL', metaKey, place) else call('HSET', metaKey, place, cursor) end
  end
  return held == size and size or nil
end

local known, reply = cached(3, n + 2), {generation, whole(seq)}
for i = 1, n do
  local index, limit, start = KEYS[5 + 2 * i], tonumber(ARGV[2 + n + i]), ARGV[2 + 2 * n + i]
  local size = known[i] and indexed(ARGV[2 + i], KEYS[4 + 2 * i], index)
  reply[2 + i] = known[i] and '-2' or '-1'
  if size then
    local rank, page = tonumber(start), nil
    if limit < 0 then
      page = rank and call('ZREVRANGE', index, start, whole(rank - limit - 1)) or call('ZREVRANGEBYLEX', index, start, '-', 'LIMIT', '0', whole(-limit))
    else
      page = rank and call('ZRANGE', index, start, whole(rank + limit - 1)) or call('ZRANGEBYLEX', index, start, '+', 'LIMIT', '0', whole(limit))
    end
    reply[2 + i] = whole(size) .. ' ' .. table.concat(page, ' ')
  end
end
return reply
