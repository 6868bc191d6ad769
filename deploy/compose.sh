# Sourced by the scripts beside it. They act on the same project as `docker compose` would.
project_folder=$(cd "$(dirname "$0")/.." && pwd)

compose() {
  if docker compose version >/dev/null 2>&1; then
    (cd "$project_folder" && docker compose "$@")
  else
    (cd "$project_folder" && docker-compose "$@")
  fi
}

# Runs a shell command where /secrets is the volume with every password and key.
with_secrets() { compose run --rm --no-deps -T --entrypoint sh secrets -c "$1"; }

fail() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}
