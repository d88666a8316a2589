# Thumbnote in full mode, at http://127.0.0.1:7529. Make the passwords once (in
# hex, since they go into a URL), then start it:
#
#   (umask 077; printf 'REDIS_PASSWORD=%s\nMYSQL_PASSWORD=%s\n' \
#     "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" >.env)
#   docker compose up --build --wait
name: thumbnote

services:
  app:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:7529:7529"
    environment:
      THUMBNOTE_REDIS: redis://:${REDIS_PASSWORD:?set it in .env, as the top of compose.yaml shows}@redis:6379/0
      THUMBNOTE_MYSQL: thumbnote:${MYSQL_PASSWORD:?set it in .env, as the top of compose.yaml shows}@tcp(mysql:3306)/thumbnote
    volumes:
      - app:/data
    depends_on:
      redis:
        condition: service_healthy
      mysql:
        condition: service_healthy
    # Time to finish requests and drain to MySQL.
    stop_grace_period: 1m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    # A sync before each reply lets a thumb be acknowledged without waiting for MySQL.
    command: >-
      redis-server --appendonly yes --appendfsync always
      --maxmemory-policy noeviction --requirepass ${REDIS_PASSWORD:?}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes:
      - redis:/data
    healthcheck:
      # redis-cli exits with 0 on an error reply, such as LOADING.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      start_period: 1m

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: thumbnote
      MYSQL_USER: thumbnote
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, which the temporary server of the first start does not open.
      test: [CMD-SHELL, MYSQL_PWD="$$MYSQL_PASSWORD" mysql -h 127.0.0.1 -u thumbnote -e "SELECT 1" thumbnote]
      interval: 5s
      timeout: 3s
      start_period: 2m
    stop_grace_period: 1m

volumes:
  app:
  redis:
  mysql:
