-- Runs every command that the store uses, on keys of its own, and leaves nothing
-- behind. A Redis that would refuse one then fails its probe, and not a user's thumb.
--
-- KEYS: two that nothing else uses.
persist(true) -- which a server may refuse, like a command
local key, other = KEYS[6], KEYS[7]
for _, command in ipairs({
  {'DEL', key}, {'SET', key, ''}, {'GET', key}, {'PTTL', key}, {'EXISTS', key}, {'RENAME', key, other}, {'UNLINK', other},
  {'HSET', key, 'a', ''}, {'HSETNX', key, 'a', ''}, {'HGET', key, 'a'}, {'HMGET', key, 'a'}, {'HEXISTS', key, 'a'},
  {'HLEN', key}, {'HDEL', key, 'a'}, {'HSCAN', key, '0'},
  {'ZADD', key, '0', 'a'}, {'ZCARD', key}, {'ZRANGEBYSCORE', key, '0', '0'}, {'ZRANGE', key, '0', '0'},
  {'ZRANGEBYLEX', key, '-', '+'}, {'ZREVRANGE', key, '0', '0'}, {'ZREVRANGEBYLEX', key, '+', '-'},
  {'ZREMRANGEBYRANK', key, '1', '1'}, {'ZREM', key, 'a'},
  {'XADD', key, '1-0', 'a', ''}, {'XRANGE', key, '-', '+'}, {'XTRIM', key, 'MINID', '2'}, {'DEL', key}, {'TIME'},
}) do
  local reply = redis.pcall(unpack(command))
  if type(reply) == 'table' and reply.err then
    redis.pcall('DEL', key, other)
    return redis.error_reply(reply.err .. ' (running ' .. command[1] .. ')')
  end
end
return 1
