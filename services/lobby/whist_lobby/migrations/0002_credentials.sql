-- Each way of proving who one is, other than a password: the first release keeps that in `players`.
create table lobby.credentials (
    kind text not null check (kind <> 'password'),
    -- What finds the player, such as a provider's name for them or the hash of a token.
    identifier text not null,
    player_id uuid not null references lobby.players on delete cascade,
    primary key (kind, identifier)
);

create index credentials_of_player on lobby.credentials (player_id);

-- A player with the kinds of credential that they have. A guest is one who has none.
create view lobby.accounts as
select id as key, id::text, name, name_key, role, password_hash, ban_reason, muted_until,
    generation, request_id, created_at,
    array(
        select 'password' where password_hash is not null
        union all select kind from lobby.credentials where player_id = players.id
    ) as credentials
from lobby.players;

grant select, insert, update, delete on lobby.credentials, lobby.accounts to whist_lobby;
