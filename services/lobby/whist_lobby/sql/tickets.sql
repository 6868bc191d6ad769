-- name: ticket
select tickets.id::text, tickets.state, tickets.seats, allow_bots, room_id::text,
    tickets.request_id::text,
    tickets.created_at, seen_at, case when rooms.state <> 'starting' then game_id::text end as game_id
from lobby.tickets left join lobby.rooms on rooms.id = room_id
where player_id = $1;

-- name: versions
select player_id::text, concat(tickets.id, tickets.state, tickets.seats, allow_bots, rooms.state)
from lobby.tickets left join lobby.rooms on rooms.id = room_id
where player_id = any ($1::uuid[]);

-- name: lock
select from lobby.tickets where player_id = $1 for update;

-- name: queue
insert into lobby.tickets (
    player_id, id, request_id, state, seats, allow_bots, rating, created_at, seen_at
)
values ($1, $2, $2, 'waiting', $3, $4, $5, $6, $6)
on conflict (player_id) do update
set id = $2, request_id = $2, state = 'waiting', seats = $3, allow_bots = $4, rating = $5,
    room_id = null, created_at = $6, seen_at = $6;

-- name: amend
update lobby.tickets set seats = $2, allow_bots = $3, seen_at = $4, request_id = $5
where player_id = $1;

-- name: withdraw
update lobby.tickets set state = 'cancelled', seen_at = $2
where player_id = $1 and state = 'waiting';

-- name: hold
update lobby.tickets set seen_at = $2
where player_id in (
    select player_id from lobby.tickets
    where player_id = any ($1::uuid[]) and state = 'waiting'
        and seen_at < $2::timestamptz - interval '5 seconds'
    for update skip locked
);

-- name: cancel_unwatched
update lobby.tickets set state = 'cancelled', seen_at = $1
where player_id in (
    select player_id from lobby.tickets where state = 'waiting' and seen_at <= $2
    for update skip locked
);

-- name: take_turn
-- Two replicas at once would each see only part of the queue.
select pg_try_advisory_xact_lock(hashtext('lobby.matching'));

-- name: sizes_wanted
select distinct seats from lobby.tickets where state = 'waiting';

-- name: waiting
select player_id::text, rating, allow_bots, created_at from lobby.tickets
where state = 'waiting' and seats = $1 and seen_at > $2
order by created_at limit $3 for update skip locked;

-- name: match
update lobby.tickets set state = 'matched', room_id = $2, seen_at = $3
where player_id = any ($1::uuid[]);
