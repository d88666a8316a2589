-- Trims the log up to a position that MySQL has committed.
if not open then return STALE end
if trimmed < tonumber(ARGV[2]) then
  call('XTRIM', logKey, 'MINID', whole(ARGV[2] + 1))
  call('HSET', metaKey, 'trimmed', ARGV[2])
end
return 1
