-- name: room(id)^
select * from lobby.whole_rooms_2 where key = :id;

-- name: rooms(ids)
select * from lobby.whole_rooms_2 where key = any (:ids::uuid[]);

-- name: game_of(id)$
select game_id from lobby.rooms where id = :id and state in ('playing', 'finished')
union all select game_id from lobby.past_rooms where id = :id;

-- name: listed(page)
select * from lobby.whole_rooms_2 where state = :page.listing and code is null
    and number < :page.below order by number desc limit :page.rows_to_fetch;

-- name: of_player(player, past_too, page)
select * from lobby.whole_rooms_2 where number < :page.below and key in (
    select room_id from lobby.members where player_id = :player and (is_current or :past_too)
) order by number desc limit :page.rows_to_fetch;

-- name: all(page, state)
select * from lobby.whole_rooms_2 where key = any (array(
    select id from lobby.rooms where number < :page.below and (state = :state) is not false
    order by number desc limit :page.rows_to_fetch
)) order by number desc;

-- name: all_of_player(page, state, player)
select * from lobby.whole_rooms_2 where number < :page.below and (state = :state) is not false
    and key in (select room_id from lobby.members where player_id = :player)
order by number desc limit :page.rows_to_fetch;

-- name: id_for_game(game)$
select id::text from lobby.rooms where game_id = :game;

-- name: id_for_code(code)$
select id::text from lobby.rooms where code = :code;

-- name: id_for_request(player, request)$
select id::text from lobby.rooms where created_by = :player and request_id = :request;

-- name: versions(ids)
select id::text, version + chat_count from lobby.rooms where id = any (:ids::uuid[]);

-- name: locked_room(id)^
select * from lobby.locked_room_2(:id);

-- name: count_current(player)^
select count(*) filter (where held_until is not null),
    count(*) + (select count(*) from lobby.tickets where player_id = :player and state = 'waiting')
from lobby.members where player_id = :player and is_current;

-- name: barred(ids, allow_guests)
select id from lobby.accounts where key = any (:ids::uuid[])
    and (
        coalesce(ban_reason, owners_ban_reason) is not null or is_outside
        or (credentials = '{}' and not :allow_guests)
    );

-- name: add(room, seat_hold, request_id)$
-- Returns no row if the code is taken. The rest of the room is then saved as any change is.
insert into lobby.rooms (
    id, name, seats, code, seat_hold, created_by, request_id, created_at, unrated, previous_id,
    tournament, state, setup, chat_disabled, kicked, version, due_at
)
values (
    :room.id, :room.name, :room.seats, :room.code, :seat_hold, :room.created_by, :request_id,
    :room.created_at, :room.unrated, :room.previous_id, :room.tournament,
    'open', '', false, '{}', 0, :room.created_at
) on conflict (code) do nothing returning true;

-- name: add_started(rooms, opener)!
insert into lobby.rooms (
    id, name, seats, code, seat_hold, host_id, created_by, created_at, unrated, tournament, setup,
    game_id, due_at, state, chat_disabled, kicked, version, awaited_by
)
select *, 'starting', false, '{}', 1, nullif(:opener, '')
from unnest(:rooms::lobby.started_room[]);

-- name: add_members(members)!
insert into lobby.members (room_id, id, place, bot, ready, pledge, player_id, is_current)
select *, case when bot is null then id end, true
from unnest(:members::lobby.started_member[]);

-- name: save(room, state, host, setup, code, no_chat, chat_closed, if_unrated, kicked, out, game, rematch, ids, bots, ready, holds, pledges)!
with room as (
    update lobby.rooms
    set state = :state, host_id = :host, setup = :setup, chat_disabled = :no_chat, kicked = :kicked,
        sitting_out = :out, game_id = :game, rematch_id = :rematch, version = :room.version,
        due_at = :room.due_at, code = :code, chat_closed = :chat_closed, ready_if_unrated = :if_unrated
    where id = :room.id
),
gone as (
    delete from lobby.members where room_id = :room.id and id <> all (:ids::uuid[])
    returning room_id, player_id
),
departed as (
    insert into lobby.departures select * from gone where player_id is not null on conflict do nothing
)
insert into lobby.members as old (
    room_id, id, place, player_id, bot, ready, held_until, is_current, pledge
)
select :room.id, id, place, case when bot is null then id end, bot, ready,
    case when bot is null and :state = 'open' then held_until end,
    :state not in ('finished', 'closed'), pledge
from unnest(:ids::uuid[], :bots::text[], :ready::boolean[], :holds::timestamptz[], :pledges::bytea[])
    with ordinality as member (id, bot, ready, held_until, pledge, place)
on conflict (room_id, id) do update
set place = excluded.place, ready = excluded.ready, is_current = excluded.is_current,
    pledge = coalesce(excluded.pledge, old.pledge),
    held_until = case
        when excluded.held_until is not null then greatest(old.held_until, excluded.held_until)
    end
where excluded.pledge is not null or (old.place, old.ready, old.is_current, old.held_until)
    is distinct from (excluded.place, excluded.ready, excluded.is_current, excluded.held_until);

-- name: pledge(room, ids, pledges)!
update lobby.members set pledge = given.pledge
from unnest(:ids::uuid[], :pledges::bytea[]) as given (id, pledge)
where (room_id, members.id) = (:room, given.id);

-- name: pledges(room)
select id::text, pledge from lobby.members where room_id = :room and pledge is not null;

-- name: mark_playing(id, due)$
update lobby.rooms set state = 'playing', version = version + 1, due_at = :due
where id = :id and state = 'starting' returning version;

-- name: mark_finished(games, due)
with finished as (
    update lobby.rooms set state = 'finished', version = version + 1, due_at = :due
    where id = any (array(
        select id from lobby.rooms where game_id = any (:games::uuid[]) and state <> 'finished'
        order by id for no key update
    ))
    returning id, game_id
),
released as (
    update lobby.members set is_current = false where room_id = any (array(select id from finished))
)
select id::text, game_id::text from finished;

-- name: note_change_of(players, past_too)!
-- Their names show in these rooms, so watchers must be sent them again.
update lobby.rooms set version = version + 1
where id in (
    select id from lobby.rooms where id in (
        select room_id from lobby.members
        where player_id = any (:players::uuid[]) and (is_current or :past_too)
    ) order by id for no key update
);

-- name: open_seats_of(players)
select room_id::text, player_id::text from lobby.members
where player_id = any (:players::uuid[]) and is_current and held_until is not null order by room_id;

-- name: erase_names_by(players)!
update lobby.rooms set name = '', version = version + 1
where created_by = any (:players::uuid[]) and name <> '';

-- name: erase_words_in(id)!
with chat as (delete from lobby.messages where room_id = :id)
update lobby.rooms set name = '', version = version + 1 where id = :id;

-- name: hold_seats(rooms, players, now)!
-- A null room stands for all that the player is in. A hold that was renewed lately is left alone,
-- which saves most of the writes.
update lobby.members set held_until = renewed.until
from (
    select members.room_id, members.id, :now::timestamptz + seat_hold as until
    from unnest(:rooms::uuid[], :players::uuid[]) as present (room_id, id)
    join lobby.members on members.player_id = present.id and is_current
        and (members.room_id <> present.room_id) is not true
    join lobby.rooms on rooms.id = members.room_id
    where held_until < :now::timestamptz + seat_hold - interval '15 seconds'
    for no key update of members skip locked
) as renewed
where (members.room_id, members.id) = (renewed.room_id, renewed.id);

-- name: lapsed(now, limit)
(select room_id::text from lobby.members where held_until <= :now limit :limit)
union
(select id::text from lobby.rooms where state = 'open' and due_at <= :now limit :limit);

-- name: forget(now, limit)!
with forgotten as (
    delete from lobby.rooms where id in (
        select id from lobby.rooms where state in ('finished', 'closed') and due_at <= :now
            and awaited_by is null
        limit :limit for update skip locked
    )
    returning id, game_id
)
insert into lobby.past_rooms select id, game_id from forgotten where game_id is not null;

-- name: claim_due(state, now, again, limit)
-- Puts the next check off as it claims a room, so that replicas share the work.
update lobby.rooms set due_at = :again
where id in (
    select id from lobby.rooms where state = :state and due_at <= :now
    order by due_at limit :limit for no key update skip locked
)
returning id::text, game_id::text;

-- name: ended_for(opener, limit)
select id::text, game_id::text,
    exists (
        select from lobby.acts where target_id = game_id and action = 'AnnulGame' and outcome = 'done'
    ) as is_annulled
from lobby.rooms
where awaited_by = :opener and state in ('finished', 'closed') order by number limit :limit;

-- name: stop_awaiting(id)$
update lobby.rooms set awaited_by = null where id = :id and awaited_by is not null returning true;
