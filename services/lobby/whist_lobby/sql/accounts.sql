-- name: add_player
-- Returns no row if the name is taken.
insert into lobby.players (id, name, name_key, password_hash, request_id, created_at)
values ($1, $2, $3, $4, $5, $6)
on conflict (name_key) do nothing
returning *;

-- name: player
select * from lobby.players where id = $1;

-- name: player_named
select * from lobby.players where name_key = $1;

-- name: lock_player
select * from lobby.players where id = $1 for no key update;

-- name: save_player
update lobby.players
set name = $2, name_key = $3, role = $4, password_hash = $5, ban_reason = $6, muted_until = $7,
    generation = $8, request_id = $9
where id = $1;

-- name: delete_player
delete from lobby.players where id = $1;

-- name: lost_guests
-- With no password and no session, they cannot come back.
select id::text from lobby.players
where password_hash is null and created_at < $1
    and not exists (select from lobby.sessions where player_id = players.id)
limit 1000;

-- name: players
select id::text, name from lobby.players
where id = any ($1::uuid[]) or name_key = any ($2::text[]);

-- name: add_reset
insert into lobby.password_resets (player_id, code_hash, used, expires_at)
values ($1, $2, false, $3)
on conflict (player_id) do update set code_hash = $2, used = false, expires_at = $3;

-- name: player_for_reset
select players.*, used
from lobby.password_resets join lobby.players on players.id = player_id
where code_hash = $1 and expires_at > $2;

-- name: use_reset
update lobby.password_resets set used = true where code_hash = $1 and not used returning true;

-- name: drop_reset
delete from lobby.password_resets where player_id = $1;
