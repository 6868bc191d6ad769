-- name: rooms
-- One statement, so that a room and its members are from the same moment.
select id::text, name, state, host_id::text, seats, setup, game_id::text, version, created_at,
    array(
        select (players.id::text, players.name)
        from lobby.members join lobby.players on players.id = player_id
        where room_id = rooms.id order by members.number
    ) as members
from lobby.rooms where id = any ($1::uuid[])
order by number desc;

-- name: rooms_in_state
select id, number from lobby.rooms where state = $1 and number < $2
order by number desc limit $3;

-- name: versions
select id::text, version from lobby.rooms where id = any ($1::uuid[]);

-- name: lock_player
select true from lobby.players where id = $1 for no key update;

-- name: lock_room
select from lobby.rooms where id = $1 for no key update;

-- name: room_for_request
select id::text from lobby.rooms where created_by = $1 and request_id = $2;

-- name: count_hosted
select count(*) from lobby.rooms where host_id = $1 and state = 'open';

-- name: add_room
insert into lobby.rooms (id, name, state, host_id, created_by, seats, setup, request_id, created_at)
values ($1, $2, 'open', $3, $3, $4, $5, $6, $7);

-- name: add_member
with changed as (update lobby.rooms set version = version + 1 where id = $1)
insert into lobby.members (room_id, player_id) values ($1, $2);

-- name: remove_member
with removed as (delete from lobby.members where room_id = $1 and player_id = $2)
update lobby.rooms set host_id = $3, state = $4, version = version + 1 where id = $1;

-- name: mark_starting
update lobby.rooms
set state = 'starting', game_id = $2, setup = $3, check_at = $4, version = version + 1
where id = $1;

-- name: mark_playing
update lobby.rooms set state = 'playing', check_at = $2, version = version + 1
where id = $1 and state = 'starting';

-- name: mark_finished
update lobby.rooms set state = 'finished', check_at = null, version = version + 1
where game_id = any ($1::uuid[]) and state in ('starting', 'playing')
returning id::text;

-- name: claim_overdue
-- Puts the next check off as it claims a room, so that replicas share the work.
update lobby.rooms set check_at = $3
where id in (
    select id from lobby.rooms where check_at <= $2 and state = $1
    order by check_at limit $4 for no key update skip locked
)
returning id::text, game_id::text;
