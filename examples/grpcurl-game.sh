#!/usr/bin/env bash
# Two guests play a whole game with nothing but grpcurl, and jq to read the answers.
set -euo pipefail
server=${WHIST_SERVER:-127.0.0.1:7400}
sessions=$(mktemp -d)
trap 'rm -r "$sessions"' EXIT

new_id() { uuidgen 2>/dev/null || cat /proc/sys/kernel/random/uuid; }

# Repeats the same request for as long as the server is away. grpcurl exits with 1 if it cannot
# connect, and otherwise with 64 plus the status code.
call() { # SEAT METHOD JSON
  local token=none status
  while :; do
    [[ $1 == nobody ]] || token=$(jq -r .session.access_token "$sessions/$1")
    grpcurl -plaintext -emit-defaults -max-time 10 -H "authorization: Bearer $token" -d "$3" \
      "$server" "whist.v1.$2" && return || status=$?
    case $status in
      1 | 65 | 66 | 68 | 77 | 78) sleep 1 ;; # The outcome is unknown.
      80) [[ $1 != nobody ]] && refresh "$1" || return ;; # The token has expired.
      *) return "$status" ;;
    esac
  done
}
refresh() { # SEAT
  local request
  request=$(jq '.session | {refresh_token}' "$sessions/$1")
  call nobody AccountService/RefreshSession "$request" >"$sessions/$1"
}
submit() { # SEAT COMMAND
  # FAILED_PRECONDITION and ABORTED mean that the clock got there first.
  call "$1" TableService/SubmitCommand \
    "{\"game_id\": \"$game\", \"command\": {\"request_id\": \"$(new_id)\", $2}}" >/dev/null ||
    (($? == 73 || $? == 74))
}

call nobody AccountService/SignInAsGuest '{"name": "North"}' >"$sessions/0"
call nobody AccountService/SignInAsGuest '{"name": "South"}' >"$sessions/1"
room=$(call 0 LobbyService/CreateRoom \
  "{\"request_id\": \"$(new_id)\", \"seats\": 2, \"rules\": {\"starting_cards\": 3}}" | jq -r .room.id)
call 1 LobbyService/JoinRoom "{\"room_id\": \"$room\", \"ready\": true}" >/dev/null
game=$(call 0 LobbyService/StartGame "{\"room_id\": \"$room\"}" | jq -r .room.game_id)

for seat in 0 1; do
  submit $seat "\"add_randomness\": {\"randomness\": \"$(head -c 32 /dev/urandom | base64)\"}"
done

seat=0
while update=$(call $seat TableService/GetGame "{\"game_id\": \"$game\"}" | jq .update)
  [[ $(jq -r .phase <<<"$update") == PHASE_PLAYING ]]; do
  move=$(jq -c '.legal_moves[0] // empty' <<<"$update")
  if [[ $move ]]; then
    echo "seat $seat: $move"
    submit $seat "\"make_move\": {\"turn\": $(jq .turn.number <<<"$update"), \"move\": $move}"
  fi
  seat=$((1 - seat))
done

call 0 LedgerService/GetReplay "{\"game_id\": \"$game\"}" |
  jq -er '"game \(.game.game_id): seat \(.game.result.winner) won"'
