# Wye on one machine, at http://127.0.0.1:8000. compose.tls.yaml opens it to the world. See docs/deploying.md.
name: wye

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than the 10 seconds in which a service drains.
  stop_grace_period: 20s
  ulimits:
    nofile: 65536
  logging:
    driver: local

x-wye: &wye
  <<: *confined
  image: wye:local
  pull_policy: never
  depends_on: [store, broker, database]
  environment:
    WYE_STORE_URL: redis://:${STORE_PASSWORD:?Set it in deploy/.env}@store:6379
    WYE_BROKER_URL: redis://:${STORE_PASSWORD:?Set it in deploy/.env}@broker:6379
    WYE_ARCHIVE_URL: postgresql://wye:${ARCHIVE_PASSWORD:?Set it in deploy/.env}@database:5432/wye
    WYE_ARCHIVE_AFTER: "${WYE_ARCHIVE_AFTER:-}"
    WYE_KEY_FILE: /data/keys.json
    WYE_PROXIES: "1"
    WYE_CLUB_CODE: "${WYE_CLUB_CODE:-}"
    WYE_AI_PROCESSES: "${WYE_AI_PROCESSES:-}"

x-valkey: &valkey
  <<: *confined
  image: valkey/valkey:9
  user: valkey

services:
  nginx:
    <<: *confined
    image: nginxinc/nginx-unprivileged:1.28-alpine
    entrypoint: [nginx]
    command: [-e, stderr, -p, /tmp, -c, /etc/wye/nginx.conf]
    ports: ["127.0.0.1:8000:8080"]
    volumes:
      - ./nginx/nginx.conf:/etc/wye/nginx.conf:ro
      - ./nginx/routes.conf:/etc/wye/routes.conf:ro
      - ./nginx/http.conf:/etc/wye/site.conf:ro
    # nginx looks the services' addresses up when it starts.
    depends_on:
      command: {condition: service_healthy, restart: true}
      query: {condition: service_healthy, restart: true}

  command:
    <<: *wye
    command: [serve, command, --host, 0.0.0.0, --port, "8001"]
    scale: 2
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8001/healthz')"]
      interval: 10s
      start_period: 2m

  query:
    <<: *wye
    command: [serve, query, --host, 0.0.0.0, --port, "8002"]
    scale: 2
    volumes: ["keys:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8002/healthz')"]
      interval: 10s
      start_period: 2m

  project:
    <<: *wye
    # One service builds the image that all of them run.
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve, worker, --role, project]

  tend:
    <<: *wye
    command: [serve, worker, --role, tend]

  think:
    <<: *wye
    command: [serve, worker, --role, think]
    # Niceness counts only within a container, and people's moves must come before the AI's.
    cpu_shares: 128

  analyse:
    <<: *wye
    command: [serve, worker, --role, analyse]
    cpu_shares: 16

  archive:
    <<: *wye
    command: [serve, worker, --role, archive]
    cpu_shares: 256

  organise:
    <<: *wye
    command: [serve, worker, --role, organise]
    cpu_shares: 256

  alert:
    <<: *wye
    command: [serve, worker, --role, alert]
    cpu_shares: 128

  store:
    <<: *valkey
    command: [valkey-server, --port, "6379", --requirepass, "${STORE_PASSWORD:?Set it in deploy/.env}",
              --save, "", --maxmemory-policy, noeviction, --maxmemory, "${STORE_MEMORY:-1gb}",
              --appendonly, "yes", --appendfsync, always]
    volumes: ["store:/data"]

  broker:
    <<: *valkey
    command: [valkey-server, --port, "6379", --requirepass, "${STORE_PASSWORD:?Set it in deploy/.env}",
              --save, ""]

  database:
    <<: *confined
    image: postgres:17
    user: postgres
    command: [postgres, -p, "5432"]
    environment:
      POSTGRES_USER: wye
      POSTGRES_DB: wye
      POSTGRES_PASSWORD: ${ARCHIVE_PASSWORD:?Set it in deploy/.env}
    tmpfs: [/tmp, /var/run/postgresql]
    volumes: ["archive:/var/lib/postgresql/data"]
    # Nothing waits for this check, since play goes on without the archive.
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, wye]
      interval: 10s
      start_period: 2m

  prometheus:
    <<: *confined
    profiles: [metrics]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "metrics:/prometheus"]

volumes:
  archive:
  keys:
  metrics:
  store:
