# The small profile: the `lobby` container runs all four services, in one process.
services:
  lobby:
    command: serve lobby table ledger web
    scale: 1
    cpu_shares: !reset null
    volumes: [small-secrets:/secrets:ro]
    # The edge finds it under each service's name.
    networks: { default: { aliases: [table, ledger, web] } }
    # The services call each other directly.
    environment: { WHIST_LOBBY_ADDRESS: "", WHIST_TABLE_ADDRESS: "", WHIST_LEDGER_ADDRESS: "" }
  table: { scale: 0 }
  ledger: { scale: 0 }
  web: { scale: 0 }
  edge:
    depends_on: !override
      config: { condition: service_completed_successfully }
      lobby: { condition: service_healthy }
  prometheus:
    command: --config.file=/config/prometheus/small.yml --storage.tsdb.path=/prometheus
