-- name: add
-- Returns the sessions that had to make way for it: those that went unused for longest.
with added as (
    insert into lobby.sessions (id, player_id, family_hash, refresh_hash, created_at, expires_at)
    values ($1, $2, $3, $4, $5, $6)
)
delete from lobby.sessions where id in (
    select id from lobby.sessions where player_id = $2
    order by expires_at desc, number desc offset $7 - 1
)
returning id::text;

-- name: lock
select id::text, player_id::text, salt, $2 is not distinct from previous_hash as is_repeat
from lobby.sessions
where family_hash = $1 and ($2 in (refresh_hash, previous_hash) or takes_any_token)
    and expires_at > $3
for update;

-- name: rotate
update lobby.sessions
set previous_hash = $2, refresh_hash = $3, salt = $4, expires_at = $5, takes_any_token = false
where id = $1;

-- name: end
delete from lobby.sessions
where player_id = (select player_id from lobby.sessions where family_hash = $1)
    and ($2 or family_hash = $1)
returning id::text;

-- name: end_all
delete from lobby.sessions where player_id = $1 returning id::text;

-- name: of_player
select created_at, expires_at from lobby.sessions where player_id = $1 order by number;

-- name: drop_expired
delete from lobby.sessions
where id in (select id from lobby.sessions where expires_at <= $1 limit 10000);
