-- name: add
-- The caller holds the room's lock, so numbers rise in commit order. Talk keeps a room from idling.
with counted as (
    update lobby.rooms
    set chat_count = chat_count + 1, due_at = case when state = 'open' then $7 else due_at end
    where id = $1
    returning chat_count as number
),
trimmed as (
    delete from lobby.messages
    where room_id = $1 and number <= (select number - $6 from counted)
)
insert into lobby.messages (room_id, number, player_id, request_id, text, sent_at)
select $1, number, $2, $3, $4, $5 from counted;

-- name: for_request
select room_id::text, number, player_id::text, name, text, sent_at
from lobby.messages join lobby.players on players.id = player_id
where player_id = $1 and messages.request_id = $2;

-- name: latest_in_room
select room_id::text, number, player_id::text, name, text, sent_at
from lobby.messages join lobby.players on players.id = player_id
where room_id = $1 and number > $2 and sent_at > $3
order by number desc limit $4;

-- name: latest_by_player
select room_id::text, number, player_id::text, name, text, sent_at
from lobby.messages join lobby.players on players.id = player_id
where player_id = $1 and sent_at > $2
order by sent_at desc, number desc limit $3;

-- name: drop_expired
delete from lobby.messages where (room_id, number) in (
    select room_id, number from lobby.messages where sent_at <= $1 limit 10000
);
