-- name: room
select * from lobby.whole_rooms where key = $1;

-- name: listed
select * from lobby.whole_rooms where state = $1 and code is null and number < $2
order by number desc limit $3;

-- name: of_player
select * from lobby.whole_rooms
where key in (select room_id from lobby.members where player_id = $1 and (is_current or $2))
    and number < $3
order by number desc limit $4;

-- name: id_for_code
select id::text from lobby.rooms where code = $1;

-- name: id_for_request
select id::text from lobby.rooms where created_by = $1 and request_id = $2;

-- name: versions
select id::text, version + chat_count from lobby.rooms where id = any ($1::uuid[]);

-- name: locked_room
select * from lobby.locked_room($1);

-- name: count_current
select count(*) filter (where held_until is not null),
    count(*) + (select count(*) from lobby.tickets where player_id = $1 and state = 'waiting')
from lobby.members where player_id = $1 and is_current;

-- name: barred
select id::text from lobby.players
where id = any ($1::uuid[]) and (ban_reason is not null or (password_hash is null and not $2));

-- name: add
-- Returns no row if the code is taken. The rest of the room is then saved as any change is.
insert into lobby.rooms (
    id, name, seats, code, seat_hold, created_by, request_id, created_at, unrated,
    state, host_id, setup, chat_disabled, kicked, version, due_at
)
values ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'open', $6, '', false, '{}', 0, $8)
on conflict (code) do nothing
returning true;

-- name: save
with room as (
    update lobby.rooms
    set state = $2, host_id = $3, setup = $4, chat_disabled = $5, kicked = $6, game_id = $7,
        rematch_id = $8, version = $13, due_at = $14
    where id = $1
),
gone as (delete from lobby.members where room_id = $1 and id <> all ($9::uuid[]))
insert into lobby.members as old (room_id, id, place, player_id, bot, ready, held_until, is_current)
select $1, id, place, case when bot is null then id end, bot, ready,
    case when bot is null and $2 = 'open' then held_until end, $2 not in ('finished', 'closed')
from unnest($9::uuid[], $10::text[], $11::boolean[], $12::timestamptz[])
    with ordinality as member (id, bot, ready, held_until, place)
on conflict (room_id, id) do update
set place = excluded.place, ready = excluded.ready, is_current = excluded.is_current,
    held_until = case
        when excluded.held_until is not null then greatest(old.held_until, excluded.held_until)
    end
where (old.place, old.ready, old.is_current, old.held_until)
    is distinct from (excluded.place, excluded.ready, excluded.is_current, excluded.held_until);

-- name: mark_playing
update lobby.rooms set state = 'playing', version = version + 1, due_at = $2
where id = $1 and state = 'starting'
returning true;

-- name: mark_finished
with finished as (
    update lobby.rooms set state = 'finished', version = version + 1, due_at = $2
    where id = any (array(
        select id from lobby.rooms where game_id = any ($1::uuid[]) and state <> 'finished'
        order by id for no key update
    ))
    returning id, game_id
),
released as (
    update lobby.members set is_current = false where room_id = any (array(select id from finished))
)
select id::text, game_id::text from finished;

-- name: note_change_of
-- Their name shows in these rooms, so watchers must be sent them again.
update lobby.rooms set version = version + 1
where id in (
    select id from lobby.rooms
    where id in (select room_id from lobby.members where player_id = $1 and (is_current or $2))
    order by id for no key update
);

-- name: open_rooms_of
select room_id::text from lobby.members where player_id = $1 and is_current and held_until is not null
order by room_id;

-- name: erase_names_by
update lobby.rooms set name = '', version = version + 1 where created_by = $1 and name <> '';

-- name: erase_words_in
with chat as (delete from lobby.messages where room_id = $1)
update lobby.rooms set name = '', version = version + 1 where id = $1;

-- name: hold_seats
-- A hold that was renewed lately is left alone, which saves most of the writes.
update lobby.members set held_until = renewed.until
from (
    select members.room_id, members.id, $3::timestamptz + seat_hold as until
    from unnest($1::uuid[], $2::uuid[]) as present (room_id, id)
    join lobby.members using (room_id, id)
    join lobby.rooms on rooms.id = members.room_id
    where held_until < $3::timestamptz + seat_hold - interval '15 seconds'
    for no key update of members skip locked
) as renewed
where (members.room_id, members.id) = (renewed.room_id, renewed.id);

-- name: lapsed
(select room_id::text from lobby.members where held_until <= $1 limit $2)
union
(select id::text from lobby.rooms where state = 'open' and due_at <= $1 limit $2);

-- name: forget
delete from lobby.rooms where id in (
    select id from lobby.rooms where state in ('finished', 'closed') and due_at <= $1
    limit $2 for update skip locked
)
returning id::text;

-- name: claim_due
-- Puts the next check off as it claims a room, so that replicas share the work.
update lobby.rooms set due_at = $3
where id in (
    select id from lobby.rooms where state = $1 and due_at <= $2
    order by due_at limit $4 for no key update skip locked
)
returning id::text, game_id::text;
