-- Returns how many changes the log holds that are not known to be drained, and
-- the age of the oldest. ARGV: a position that is.
local drained = math.max(trimmed or 0, meta[1] == ARGV[1] and tonumber(ARGV[2]) or 0)
local oldest = call('XRANGE', logKey, whole(drained + 1), '+', 'COUNT', '1')[1]
if not oldest or not seq then return {0, 0} end
return {seq - drained, now() - oldest[2][4]}
