-- Returns the log's tail, for the read cache and the journal.
--
-- ARGV: a position, and the most changes to return.
-- Returns the generation, the position that the tail follows, that of its end, and its
-- changes. If the log lacks some, or they are too many, the tail is empty and follows the end.
if not open then return STALE end
local after, changes = tonumber(ARGV[2]), {}
local last = after
if trimmed <= after and after < seq and seq - after <= tonumber(ARGV[3]) then
  for i, entry in ipairs(call('XRANGE', logKey, whole(after + 1), whole(seq))) do
    local position = tonumber(string.match(entry[1], '%d+'))
    if position - last ~= tonumber(entry[2][2]) then break end
    changes[i], last = entry[2][6], position
  end
end
if last ~= seq then after, changes = seq, {} end
return {generation, whole(after), whole(seq), table.concat(changes, '\n')}
