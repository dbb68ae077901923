# In this folder: copy expacity.env to .env, fill it in, and run: docker compose up -d --build
#
# Nothing here makes backups. Run these two from a script in cron, in this folder:
#   docker compose exec -T web sh -c 'rm -f latest.db && expacity admin backup latest.db'
#   docker compose cp web:/data/latest.db "/var/backups/expacity-$(date -I).db"
#
# To restore one, or to move a host into Compose from its backup:
#   docker compose stop web worker
#   docker compose run --rm -T --entrypoint sh web \
#     -c 'cat > /tmp/b.db && expacity admin restore /tmp/b.db --replace' < BACKUP
#   docker compose start web worker
name: expacity

x-expacity: &expacity
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    EXPACITY_DATABASE_URL: postgresql://expacity@database/expacity
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  depends_on:
    database:
      condition: service_healthy
  volumes: [data:/data]
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  logging: &rotated
    driver: local

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: expacity
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
    healthcheck:
      # By TCP, which opens only once the first start's setup is over.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, expacity]
      interval: 5s
      start_period: 60s
    volumes: [database:/var/lib/postgresql/data]
    restart: unless-stopped
    logging: *rotated

  web:
    <<: *expacity
    command: [serve, --host, 0.0.0.0, --workers, "2", --no-worker]

  worker:
    <<: *expacity
    command: [worker]
    healthcheck:
      disable: true  # It serves nothing. The metric expacity_pulse_age_seconds watches it.

  proxy:
    image: caddy:2
    environment:
      SITE: ${EXPACITY_PUBLIC_URL:?set it in .env}
      UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    depends_on: [web]
    restart: unless-stopped
    logging: *rotated

volumes:
  certificates:
  data:
  database:
