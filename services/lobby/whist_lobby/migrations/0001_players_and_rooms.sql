create schema lobby;

create table lobby.players (
    id uuid primary key,
    name text not null,
    created_at timestamptz not null
);

create table lobby.sessions (
    -- SHA-256 of the refresh token, so that reading this table signs nobody in.
    refresh_hash bytea primary key,
    player_id uuid not null references lobby.players on delete cascade,
    expires_at timestamptz not null
);

create index sessions_expiry on lobby.sessions (expires_at);

create table lobby.rooms (
    id uuid primary key,
    number bigint generated always as identity,
    name text not null,
    state text not null check (state in ('open', 'starting', 'playing', 'finished', 'closed')),
    host_id uuid not null references lobby.players,
    seats integer not null,
    -- A whist.v1.GameSetup. Its seats are filled in, for good, as the room starts.
    setup bytea not null,
    game_id uuid unique,
    version integer not null default 1,
    created_by uuid not null references lobby.players,
    request_id uuid,
    created_at timestamptz not null,
    -- When to ask the table about this room's game, if no news has come by then.
    check_at timestamptz,
    unique (created_by, request_id)
);

create index rooms_by_state on lobby.rooms (state, number);
create index rooms_open_by_host on lobby.rooms (host_id) where state = 'open';
create index rooms_to_check on lobby.rooms (check_at) where check_at is not null;

create table lobby.members (
    room_id uuid not null references lobby.rooms on delete cascade,
    -- Rises in the order of joining.
    number bigint generated always as identity,
    player_id uuid not null references lobby.players,
    primary key (room_id, number),
    unique (player_id, room_id)
);

grant usage on schema lobby to whist_lobby;
grant select, insert, update, delete on all tables in schema lobby to whist_lobby;
