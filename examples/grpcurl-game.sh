#!/usr/bin/env bash
# Two guests play a whole game with nothing but grpcurl, and jq to read the answers.
set -euo pipefail
server=${WHIST_SERVER:-127.0.0.1:7400}

call() { # TOKEN METHOD JSON
  grpcurl -plaintext -emit-defaults -H "authorization: Bearer $1" -d "$3" "$server" "whist.v1.$2"
}
sign_in() {
  call none AccountService/SignInAsGuest "{\"name\": \"$1\"}" | jq -r .session.access_token
}
submit() { # TOKEN COMMAND
  local id
  id=$(uuidgen 2>/dev/null || cat /proc/sys/kernel/random/uuid)
  call "$1" TableService/SubmitCommand \
    "{\"game_id\": \"$game\", \"command\": {\"request_id\": \"$id\", $2}}" >/dev/null
}

tokens=("$(sign_in North)" "$(sign_in South)")
room=$(call "${tokens[0]}" LobbyService/CreateRoom '{"seats": 2, "rules": {"starting_cards": 3}}' |
  jq -r .room.id)
call "${tokens[1]}" LobbyService/JoinRoom "{\"room_id\": \"$room\", \"ready\": true}" >/dev/null
game=$(call "${tokens[0]}" LobbyService/StartGame "{\"room_id\": \"$room\"}" | jq -r .room.game_id)

for token in "${tokens[@]}"; do
  submit "$token" "\"add_randomness\": {\"randomness\": \"$(head -c 32 /dev/urandom | base64)\"}"
done

seat=0
while update=$(call "${tokens[seat]}" TableService/GetGame "{\"game_id\": \"$game\"}" | jq .update)
  [[ $(jq -r .phase <<<"$update") == PHASE_PLAYING ]]; do
  move=$(jq -c '.legal_moves[0] // empty' <<<"$update")
  if [[ $move ]]; then
    echo "seat $seat: $move"
    submit "${tokens[seat]}" "\"make_move\": {\"turn\": $(jq .turn.number <<<"$update"), \"move\": $move}"
  fi
  seat=$((1 - seat))
done

call "${tokens[0]}" LedgerService/GetReplay "{\"game_id\": \"$game\"}" |
  jq -er '"game \(.game.game_id): seat \(.game.result.winner) won"'
