-- Returns the log's tail, for the read cache, the journal and the overlay.
--
-- ARGV: a position, the most changes to return, and 1 if the first part of a longer tail will do.
-- Returns the generation, the position that the changes follow, that of their end, and the
-- changes. If the log lacks some, or they are too many, there are none, and they follow the end.
if not open then return STALE end
local after, most, partly, changes = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == '1', {}
local last = after
if trimmed <= after and after < seq and (partly or seq - after <= most) then
  for i, entry in ipairs(call('XRANGE', logKey, whole(after + 1), whole(after + most))) do
    local position = tonumber(string.match(entry[1], '%d+'))
    if position - last ~= tonumber(entry[2][2]) then break end
    changes[i], last = entry[2][6], position
  end
end
if last ~= seq and not (partly and last > after) then after, last, changes = seq, seq, {} end
return {generation, whole(after), whole(last), table.concat(changes, '\n')}
