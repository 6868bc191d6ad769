name: whist

x-whist: &whist
  image: knockout-whist:local
  pull_policy: never
  environment:
    WHIST_LISTEN: 0.0.0.0:7400
    WHIST_DATABASE_URL: postgresql://postgres:5432/whist
    WHIST_NATS_URL: nats://nats:4222
    WHIST_LOBBY_ADDRESS: lobby:7400
    WHIST_TABLE_ADDRESS: table:7400
    WHIST_LEDGER_ADDRESS: ledger:7400
    WHIST_SECRETS_DIR: /secrets
    # No service has a port, so the edge is the only way in, and its word on an address is good.
    WHIST_TRUSTED_PROXIES: 0.0.0.0/0,::/0

x-service: &service
  <<: *whist
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_started }
  healthcheck:
    test: [CMD, python, -c, "__import__('socket').create_connection(('127.0.0.1',7400),2)"]
    interval: 3s
    start_period: 30s

services:
  # Makes passwords and keys on first start, and gives each container a volume with only its own.
  secrets:
    image: knockout-whist:local
    pull_policy: build
    build: { context: ., dockerfile: deploy/Dockerfile }
    command: secrets /secrets --share /shares
    user: root
    network_mode: none
    volumes:
      - secrets:/secrets
      - postgres-secrets:/shares/postgres
      - nats-secrets:/shares/nats
      - migrate-secrets:/shares/migrate
      - lobby-secrets:/shares/lobby
      - table-secrets:/shares/table
      - ledger-secrets:/shares/ledger

  postgres:
    image: postgres:17.6
    restart: unless-stopped
    environment:
      POSTGRES_DB: whist
      POSTGRES_PASSWORD_FILE: /secrets/whist_admin_database_password
    volumes: [postgres:/var/lib/postgresql/data, postgres-secrets:/secrets:ro]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      start_period: 60s

  nats:
    image: nats:2.11.9-alpine
    restart: unless-stopped
    command: --config /etc/whist/nats.conf
    volumes:
      - nats:/data
      - nats-secrets:/etc/whist/secrets:ro
      - ./deploy/nats.conf:/etc/whist/nats.conf:ro
    depends_on:
      secrets: { condition: service_completed_successfully }

  migrate:
    <<: *whist
    command: migrate
    volumes: [migrate-secrets:/secrets:ro]
    depends_on:
      postgres: { condition: service_healthy }

  lobby:
    <<: *service
    command: serve lobby
    volumes: [lobby-secrets:/secrets:ro]

  table:
    <<: *service
    command: serve table
    volumes: [table-secrets:/secrets:ro]

  ledger:
    <<: *service
    command: serve ledger
    volumes: [ledger-secrets:/secrets:ro]

  edge:
    image: haproxy:3.2.6
    restart: unless-stopped
    ports: ["${WHIST_PUBLISH:-127.0.0.1:7400}:7400"]
    volumes: [./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro]
    depends_on:
      lobby: { condition: service_healthy }
      table: { condition: service_healthy }
      ledger: { condition: service_healthy }

volumes:
  postgres:
  nats:
  secrets:
  postgres-secrets:
  nats-secrets:
  migrate-secrets:
  lobby-secrets:
  table-secrets:
  ledger-secrets:
