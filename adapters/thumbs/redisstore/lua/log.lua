-- Compares the log with the checkpoint, which the caller has locked, and returns the
-- changes that follow it. It also trims the log, and ends and begins epochs.
--
-- ARGV: the checkpoint's position and the epoch before its own; the most changes to
--       return; a name for the next epoch, should this one have to end; the site's id;
--       for how many microseconds to keep drained changes; and the replication id that
--       the caller's lease is for, if it is for one.
-- Returns 'open' or 'closed', the log's epoch and the position of its end, the position
-- of the last change returned, the changes, and 'recheck' if their users may be gone.
local checkpoint, prior, most, successor, site, keep = tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4]), ARGV[5], ARGV[6], ARGV[7]
if ARGV[8] ~= '' and ARGV[8] ~= lineage then return STALE end
local ancestors, lastSite, recheck, marked, markedAt = unpack(call('HMGET', metaKey, 'ancestors', 'site', 'recheck', 'marked', 'markedAt'))

local function save(...)
  allowWrites()
  call('HSET', metaKey, ...)
end

local function closedFor(epoch, position) return 'closed for ' .. epoch .. ' at ' .. whole(position) .. ' ' .. lineage end

-- Positions run on from one epoch to the next. So while the log is kept, it also
-- continues the epochs before its own, to which a MySQL that forgets can go back.
local epochs = meta[1] and meta[1] .. ' ' .. (ancestors or '') or ''
local function continues(epoch) return epoch ~= '' and string.find(epochs, epoch .. ' ', 1, true) end

if meta[2] == closedFor(ARGV[1], checkpoint) then
  -- The checkpoint has moved to the successor: reopen, with a cold cache.
  local time, start = now(), whole(checkpoint)
  call('UNLINK', countsKey, idleCountsKey)
  if not continues(prior) then
    call('UNLINK', logKey)
    epochs, trimmed = prior .. ' ', checkpoint
  end
  save('epoch', ARGV[1], 'lineage', lineage, 'ancestors', string.sub(epochs, 1, 200), 'site', site, 'recheck', '0',
    'seq', start, 'drained', start, 'trimmed', whole(trimmed), 'marked', start, 'markedAt', whole(time),
    'generation', whole(math.max((tonumber(generation) or 0) + 2, math.floor(time / 1000))), 'turned', whole(time), 'turnedAt', start,
    'clock', meta[6] or '0')
  return {'open', ARGV[1], start, start, '', ''}
end

local changes, last, finish = {}, checkpoint, checkpoint
if continues(ARGV[1]) then
  -- MySQL may have been restored if it went back, or while no instance was running.
  if checkpoint < drained or site ~= lastSite then
    recheck = whole(seq)
    save('recheck', recheck, 'site', site)
  end
  local from = whole(checkpoint + 1)
  local entries = call('XRANGE', logKey, from, whole(checkpoint + most), 'COUNT', '2000')
  if #entries == 0 then entries = call('XRANGE', logKey, from, '+', 'COUNT', '1') end
  open = open and trimmed <= checkpoint and checkpoint <= seq and (#entries > 0 or checkpoint == seq)
  for i, entry in ipairs(entries) do
    local position = tonumber(string.match(entry[1], '%d+'))
    open = open and position - last == tonumber(entry[2][2])
    changes[i], last = entry[2][6] or '', position
  end
  finish = math.max(seq, last)
end

if open then
  if checkpoint ~= drained then save('drained', whole(checkpoint)) end
  -- A position is marked, and trimmed only if the checkpoint still covers it some time later.
  if checkpoint < drained or not marked and checkpoint > trimmed then
    marked, markedAt = whole(checkpoint), whole(now())
    save('marked', marked, 'markedAt', markedAt)
  end
  if marked and lasted(markedAt, keep) then
    call('XTRIM', logKey, 'MINID', whole(marked + 1))
    call('HDEL', metaKey, 'marked', 'ancestors')
    save('trimmed', marked)
  end
else
  save('lineage', closedFor(successor, finish))
end
-- One long text goes out faster than many short ones, between which a busy Redis serves other clients.
return {open and 'open' or 'closed', meta[1] or '', whole(finish), whole(last), table.concat(changes, '\n'),
  checkpoint < (tonumber(recheck) or 0) and 'recheck' or ''}
