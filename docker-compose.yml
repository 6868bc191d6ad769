# A whole deployment on one machine. docs/operators/deploying.md is its manual.
name: whist

x-container: &container
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-behind-the-edge: &behind-the-edge
  WHIST_LOBBY_ADDRESS: edge:7401
  WHIST_TABLE_ADDRESS: edge:7401
  WHIST_LEDGER_ADDRESS: edge:7401
  WHIST_SERVER: edge:7401
  # Docker hands its own proxy to every container, and `whist --local` would use it.
  no_grpc_proxy: edge
  WHIST_DRAIN_NOTICE_S: ${WHIST_DRAIN_NOTICE_S:-2}

x-whist: &whist
  <<: *container
  image: ${WHIST_IMAGE:-knockout-whist:local}
  pull_policy: never
  # As process 1, a service would miss a SIGTERM that came while it was starting.
  init: true
  read_only: true
  cap_drop: [ALL]
  env_file: [{ path: .env, required: false }]
  environment:
    <<: *behind-the-edge
    WHIST_DATABASE_URL: ${WHIST_DATABASE_URL:-postgresql://postgres:5432/whist}
    WHIST_NATS_URL: ${WHIST_NATS_URL:-nats://nats:4222}
    WHIST_SECRETS_DIR: /secrets
    # No service has a port, so the edge is the only way in, and its word on an address is good.
    WHIST_TRUSTED_PROXIES: 0.0.0.0/0,::/0

x-service: &service
  <<: *whist
  restart: unless-stopped
  # Time to send 20,000 streams away, 500 a second.
  stop_grace_period: 60s
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_started }
  healthcheck:
    test: [CMD, bash, /ready.sh]
    interval: 2s
    timeout: 3s
    start_period: 60s

services:
  # Makes passwords and keys on first start, and gives each container a volume with only its own.
  secrets:
    <<: *container
    image: ${WHIST_IMAGE:-knockout-whist:local}
    pull_policy: never
    build: { context: ., dockerfile: deploy/Dockerfile }
    entrypoint: whist secrets /secrets --share /shares ${WHIST_TLS_CERTIFICATE:+--certificate /tls.pem}
    # New volumes belong to root, and the certificate may be private to its owner.
    user: root
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE]
    network_mode: none
    volumes:
      - secrets:/secrets
      - postgres-secrets:/shares/postgres
      - nats-secrets:/shares/nats
      - migrate-secrets:/shares/migrate
      - restored-secrets:/shares/restored
      - lobby-secrets:/shares/lobby
      - table-secrets:/shares/table
      - ledger-secrets:/shares/ledger
      - web-secrets:/shares/web
      - edge-secrets:/shares/edge
      - grafana-secrets:/shares/grafana
      - type: bind
        source: ${WHIST_TLS_CERTIFICATE:-/dev/null}
        target: /tls.pem
        read_only: true
        bind: { create_host_path: false }

  # Copies the servers' files to where each can read them. In a clone they may be private.
  config:
    <<: *container
    image: ${WHIST_IMAGE:-knockout-whist:local}
    pull_policy: never
    entrypoint: [sh, -ec]
    command:
      - |
        rm -rf /config/*
        cd /deploy
        cp -RL grafana haproxy.cfg nats.conf prometheus ready.sh /config
        chmod -R u=rwX,go=rX /config
    user: root
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE]
    network_mode: none
    volumes: [./deploy:/deploy:ro, config:/config]
    depends_on:
      # Only so that the image has been built.
      secrets: { condition: service_completed_successfully }

  postgres:
    <<: *container
    image: postgres:17.6
    restart: unless-stopped
    # A replica uses up to 17.
    command: -c max_connections=500
    shm_size: 256m
    stop_grace_period: 60s
    environment:
      POSTGRES_DB: whist
      POSTGRES_PASSWORD_FILE: /secrets/whist_admin_database_password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: [postgres:/var/lib/postgresql/data, postgres-secrets:/secrets:ro]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      start_period: 60s

  nats:
    <<: *container
    image: nats:2.11.9-alpine
    restart: unless-stopped
    command: --config /config/nats.conf
    cap_drop: [ALL]
    volumes: [nats:/data, nats-secrets:/secrets:ro, config:/config:ro]
    depends_on:
      config: { condition: service_completed_successfully }
    healthcheck:
      # "-Y off" keeps it from using a proxy.
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      start_period: 30s

  migrate:
    <<: *whist
    entrypoint: whist migrate
    volumes: [migrate-secrets:/secrets:ro]
    depends_on:
      postgres: { condition: service_healthy }

  lobby:
    <<: *service
    command: serve lobby
    scale: ${WHIST_LOBBIES:-1}
    volumes: [lobby-secrets:/secrets:ro]

  table:
    <<: *service
    command: serve table
    scale: ${WHIST_TABLES:-2}
    volumes: [table-secrets:/secrets:ro]

  ledger:
    <<: *service
    command: serve ledger
    scale: ${WHIST_LEDGERS:-1}
    volumes: [ledger-secrets:/secrets:ro]

  web:
    <<: *service
    command: serve web
    scale: ${WHIST_GATEWAYS:-1}
    depends_on:
      secrets: { condition: service_completed_successfully }
    volumes: [web-secrets:/secrets:ro]
    environment:
      <<: *behind-the-edge
      WHIST_SECRETS_DIR: /secrets
      WHIST_TRUSTED_PROXIES: 0.0.0.0/0,::/0
      # It needs no passwords, so those that .env may hold are kept from it.
      WHIST_ADMIN_DATABASE_PASSWORD: ""
      WHIST_NATS_PASSWORD: ""

  edge:
    <<: *container
    image: haproxy:3.2.6
    command: haproxy -W -db -f /config/haproxy.cfg
    restart: unless-stopped
    cap_drop: [ALL]
    # Its usual signal waits for streams, and these may last for days.
    stop_signal: SIGTERM
    ports: ["${WHIST_PUBLISH:-127.0.0.1:7400}:7400"]
    environment:
      WHIST_TLS: ${WHIST_TLS_CERTIFICATE:+on}
    volumes: [edge-secrets:/secrets:ro, config:/config:ro]
    depends_on:
      config: { condition: service_completed_successfully }
      lobby: { condition: service_healthy }
      table: { condition: service_healthy }
      ledger: { condition: service_healthy }
      web: { condition: service_healthy }
    healthcheck:
      test: [CMD, bash, /config/ready.sh]
      interval: 2s
      timeout: 3s
      start_period: 30s

  # Run by deploy/restore.
  restored:
    <<: *whist
    profiles: [restore]
    command: admin restored
    volumes: [restored-secrets:/secrets:ro]

  prometheus:
    <<: *container
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command: --config.file=/config/prometheus/prometheus.yml --storage.tsdb.path=/prometheus
    volumes: [prometheus:/prometheus, config:/config:ro]
    depends_on:
      config: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      start_period: 30s

  grafana:
    <<: *container
    profiles: [monitoring]
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    ports: ["${WHIST_PUBLISH_GRAFANA:-127.0.0.1:3000}:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/whist_grafana_password
      GF_PATHS_PROVISIONING: /config/grafana
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /config/grafana/dashboards/whist.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      NO_PROXY: prometheus
    volumes: [grafana:/var/lib/grafana, grafana-secrets:/secrets:ro, config:/config:ro]
    depends_on:
      config: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 5s
      start_period: 60s

volumes:
  postgres:
  nats:
  prometheus:
  grafana:
  config:
  secrets:
  postgres-secrets:
  nats-secrets:
  migrate-secrets:
  restored-secrets:
  lobby-secrets:
  table-secrets:
  ledger-secrets:
  web-secrets:
  edge-secrets:
  grafana-secrets:
