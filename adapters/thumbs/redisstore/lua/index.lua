-- Follows the prelude in the scripts that write histories and their indexes.
--
-- An index holds each thumb as its time, in 16 digits, followed by its note, all at one score, so its
-- order is the list's. It is made only when it is needed, a step at a time, and apply.lua keeps up one that
-- exists. So it never holds a thumb that its history lacks, and it is whole once their sizes are equal.
local UNFINISHED, NO_MEMORY = -2, -3

-- addToIndex takes notes and times in turn, and returns how many thumbs were new to the index.
local function addToIndex(index, fields, first, last)
  local added, members = 0, {}
  for i = first, last, 2 do
    members[#members + 1], members[#members + 2] = '0', fields[i + 1] .. fields[i]
    if #members == 4000 or i + 1 == last then -- Lua unpacks fewer than 8,000 values
      added, members = added + call('ZADD', index, unpack(members)), {}
    end
  end
  return added
end

-- extendIndex looks at about so many more thumbs of a history. It returns the
-- size of the index if that is whole, or else why it is not, and how many it looked at.
local function extendIndex(user, history, index, count)
  local size, held = call('HLEN', history), call('ZCARD', index)
  if held == size then return size, 0 end
  if count <= 0 then return UNFINISHED, 0 end
  local place = 'indexing:' .. user
  local cursor, fields = unpack(call('HSCAN', history, call('HGET', metaKey, place) or '0', 'COUNT', whole(count)))
  if type(redis.pcall('HSET', metaKey, place, cursor)) == 'table' then return NO_MEMORY, count end
  held = held + addToIndex(index, fields, 1, #fields)
  if held > size then call('UNLINK', index) end -- it was edited by hand
  if held >= size then call('HDEL', metaKey, place) end
  return held == size and size or UNFINISHED, #fields / 2
end

-- Redis searches a hash of up to 512 fields end to end. One long value turns it into a hash table for good.
local HASH_TABLE_FROM = 128
local function makeHashTable(history)
  call('HSET', history, '', string.rep(' ', 65))
  call('HDEL', history, '')
end
