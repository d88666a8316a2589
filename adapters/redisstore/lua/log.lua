-- Holds the log against the checkpoint, which the caller has locked: trims what
-- that covers, and returns what follows. Epochs end and begin here too.
--
-- ARGV: the checkpoint's position, the most changes to return, and a name for
--       the next epoch, should this one have to end.
-- Returns 'open' or 'closed', the position of the log's end, that of the last
-- change returned, and the changes.
local checkpoint, most, successor = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
local function closedFor(epoch) return 'closed for ' .. epoch .. ' ' .. lineage end

-- Writes begin with a deletion, after which Redis lets a script finish even out of memory.
if meta[2] == closedFor(ARGV[1]) and checkpoint == 0 then
  -- The checkpoint has moved to the successor: reopen, with a cold cache.
  local time = now()
  call('UNLINK', logKey, countsKey, idleCountsKey)
  call('HSET', metaKey, 'epoch', ARGV[1], 'lineage', lineage, 'seq', '0', 'trimmed', '0', 'turned', whole(time), 'turnedAt', '0',
    'generation', whole(math.max((tonumber(generation) or 0) + 2, math.floor(time / 1000))), 'clock', meta[6] or '0')
  return {'open', '0', '0', ''}
end

local changes, last = {}, checkpoint
if meta[1] == ARGV[1] then
  open = open and trimmed <= checkpoint and checkpoint <= seq
  if open and trimmed < checkpoint then
    call('XTRIM', logKey, 'MINID', whole(checkpoint + 1))
    call('HSET', metaKey, 'trimmed', ARGV[2])
  end
  local from = whole(checkpoint + 1)
  local entries = call('XRANGE', logKey, from, whole(checkpoint + most), 'COUNT', '2000')
  if #entries == 0 then entries = call('XRANGE', logKey, from, '+', 'COUNT', '1') end
  for i, entry in ipairs(entries) do
    local position = tonumber(string.match(entry[1], '%d+'))
    open = open and position - entry[2][2] == last
    changes[i], last = entry[2][6], position
  end
  open = open and (#entries > 0 or checkpoint == seq)
end

if not open then
  call('HDEL', metaKey, 'lineage')
  call('HSET', metaKey, 'lineage', closedFor(successor))
end
return {open and 'open' or 'closed', whole(seq or 0), whole(last), table.concat(changes, '\n')}
