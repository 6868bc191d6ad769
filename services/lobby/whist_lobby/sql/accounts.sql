-- name: add_guest
with player as (
    insert into lobby.players (id, name, created_at) values ($1, $2, $3) returning id
)
insert into lobby.sessions (refresh_hash, player_id, expires_at) select $4, id, $5 from player;

-- name: extend_session
update lobby.sessions set expires_at = $3
from lobby.players
where refresh_hash = $1 and expires_at > $2 and players.id = player_id
returning players.id::text, players.name;

-- name: drop_expired_sessions
delete from lobby.sessions
where refresh_hash in (select refresh_hash from lobby.sessions where expires_at <= $1 limit 10000);

-- name: players
select id::text, name from lobby.players where id = any ($1::uuid[]);
