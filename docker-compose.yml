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
  WHIST_DOMAIN:
  WHIST_PUBLIC_URL: ${WHIST_PUBLIC_URL:-${WHIST_DOMAIN:+https://${WHIST_DOMAIN}}}
  # Only `secrets` may read these in .env.
  WHIST_BACKUP_SECRET: ""
  WHIST_BACKUP_S3_KEY: ""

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

x-postgres: &postgres
  <<: *container
  image: ${WHIST_IMAGE:-knockout-whist:local}-postgres
  pull_policy: never
  restart: unless-stopped
  volumes:
    - postgres:/var/lib/postgresql/data
    - postgres-socket:/socket
    - postgres-secrets:/secrets:ro
    - status:/status
    # A folder that is missing is made, for root alone: backups then fail, and Postgres still starts.
    - ${WHIST_BACKUP_FOLDER:-/dev/null}:/backups

x-doctor: &doctor
  <<: *whist
  volumes: [doctor-secrets:/secrets:ro, status:/status:ro, postgres:/data:ro]

services:
  # Makes passwords and keys on first start, and gives each container a volume with only its own.
  secrets:
    <<: *container
    image: ${WHIST_IMAGE:-knockout-whist:local}
    pull_policy: never
    build: { context: ., dockerfile: deploy/Dockerfile }
    entrypoint: >-
      whist secrets /secrets --share /shares
      ${WHIST_TLS_CERTIFICATE:+--certificate /tls.pem} ${WHIST_EXTRA_CA:+--extra-ca /extra-ca.pem}
    env_file: [{ path: .env, required: false }]
    # These shape this file, so it must see them even if they come from the shell.
    environment: [WHIST_DOMAIN, WHIST_BACKUP_FOLDER, WHIST_BACKUP_SECRET, WHIST_EXTRA_CA]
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
      - small-secrets:/shares/small
      - certificate-secrets:/shares/certificate
      - doctor-secrets:/shares/doctor
      - alertmanager-secrets:/shares/alertmanager
      - grafana-secrets:/shares/grafana
      - type: bind
        source: ${WHIST_EXTRA_CA:-/dev/null}
        target: /extra-ca.pem
        read_only: true
        bind: { create_host_path: false }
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
        chmod 1777 /control /status
    user: root
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE, FOWNER]
    network_mode: none
    volumes: [./deploy:/deploy:ro, config:/config, edge-control:/control, status:/status]
    depends_on:
      # Only so that the image has been built.
      secrets: { condition: service_completed_successfully }

  postgres:
    <<: *postgres
    build: { context: ., dockerfile: deploy/postgres.Dockerfile }
    # A replica uses up to 17 connections. Without the timeout, a destination that hung would fill the disk.
    command: >-
      -c max_connections=500 -c unix_socket_directories=/var/run/postgresql,/socket
      ${WHIST_BACKUP_SECRET:+-c archive_mode=on -c archive_timeout=45 -c "archive_command=timeout -k 5 120 pgbackrest archive-push %p"}
    shm_size: 256m
    stop_grace_period: 60s
    environment:
      POSTGRES_DB: whist
      POSTGRES_PASSWORD_FILE: /secrets/whist_admin_database_password
      POSTGRES_INITDB_ARGS: --data-checksums
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      start_period: 60s

  backups:
    <<: *postgres
    scale: 0${WHIST_BACKUP_SECRET:+1}
    entrypoint: python3 -m whist_backups
    command: keep /secrets /status
    user: postgres
    init: true
    cap_drop: [ALL]
    depends_on:
      config: { condition: service_completed_successfully }
      postgres: { condition: service_healthy }

  nats:
    <<: *container
    image: nats:2.11.17-alpine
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
    cpu_shares: 170  # Of the usual 1024, so that moves come first when the cores are full.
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
    cpu_shares: 170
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
    extends: { file: deploy/ports.yml, service: "edge${WHIST_DOMAIN:+-with-a-domain}" }
    image: haproxy:3.2.27
    command: haproxy -W -db -f /config/haproxy.cfg
    restart: unless-stopped
    cap_drop: [ALL]
    # Its usual signal waits for streams, and these may last for days.
    stop_signal: SIGTERM
    environment:
      WHIST_TLS: ${WHIST_TLS_CERTIFICATE:+on}
      WHIST_HTTPS: ${WHIST_DOMAIN:+on}
    volumes: [edge-secrets:/secrets:ro, config:/config:ro, edge-control:/control]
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

  # Gets and renews the certificate, and hands it to the running edge.
  certificate:
    <<: *whist
    scale: 0${WHIST_DOMAIN:+1}
    command: compose-step keep-certificate
    restart: unless-stopped
    # It replaces a file that `secrets` made.
    user: root
    tmpfs: [/tmp]
    volumes:
      - acme:/acme
      - certificate-secrets:/own:ro
      - edge-secrets:/secrets
      - edge-control:/control
      - status:/status
    depends_on:
      edge: { condition: service_healthy }

  # For `docker compose run --rm doctor`. It starts nothing else.
  doctor:
    <<: *doctor
    profiles: [doctor]
    entrypoint: whist doctor --in-compose

  # Run by deploy/restore.
  restored:
    <<: *whist
    profiles: [restore]
    command: admin restored
    volumes: [restored-secrets:/secrets:ro]

  # Gives Prometheus the doctor's findings on the disk, the clock, the certificate and the backups.
  machine:
    <<: *doctor
    profiles: [alerts, monitoring]
    command: compose-step watch
    restart: unless-stopped
    depends_on:
      config: { condition: service_completed_successfully }

  alertmanager:
    <<: *container
    profiles: [alerts, monitoring]
    image: prom/alertmanager:v0.34.2
    restart: unless-stopped
    command: >-
      --config.file=/secrets/alertmanager.yml --storage.path=/alertmanager --cluster.listen-address=
    cap_drop: [ALL]
    # So that it is started afresh when one of them changes.
    environment: [WHIST_ALERT_URL, WHIST_ALERT_FORMAT, WHIST_HEARTBEAT_URL]
    volumes: [alertmanager:/alertmanager, alertmanager-secrets:/secrets:ro]
    depends_on:
      secrets: { condition: service_completed_successfully }

  prometheus:
    <<: *container
    profiles: [alerts, monitoring]
    image: prom/prometheus:v3.13.4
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
    image: grafana/grafana:12.4.15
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
  postgres-socket:
  nats:
  acme:
  edge-control:
  status:
  alertmanager:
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
  small-secrets:
  certificate-secrets:
  doctor-secrets:
  alertmanager-secrets:
  grafana-secrets:
