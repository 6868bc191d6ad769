create schema lobby;

create table lobby.players (
    id uuid primary key,
    name text not null,
    -- The name without its letter case, and without whatever cannot be seen.
    name_key text not null unique,
    role text not null default 'player' check (role in ('player', 'auditor', 'operator')),
    -- Argon2id. Null for a guest.
    password_hash text,
    -- Null unless they are banned.
    ban_reason text,
    muted_until timestamptz,
    -- Goes in access tokens, and rises when those already issued must stop working.
    generation integer not null default 0,
    -- Of the call that last set the password, so that a repeat is known for one.
    request_id uuid,
    created_at timestamptz not null
);

create table lobby.password_resets (
    player_id uuid primary key references lobby.players on delete cascade,
    code_hash bytea not null unique,
    used boolean not null,
    expires_at timestamptz not null
);

create table lobby.sessions (
    id uuid primary key,
    number bigint generated always as identity,
    player_id uuid not null references lobby.players on delete cascade,
    -- Only hashes, so that reading this table signs nobody in. All of a session's refresh tokens
    -- begin the same way, and that part finds the session.
    family_hash bytea not null unique,
    refresh_hash bytea not null,
    -- The token before it. With that token and the salt, the present one can be worked out again.
    previous_hash bytea,
    salt bytea,
    -- After a restore, and until its next use: its holder may have a later token than any here.
    takes_any_token boolean not null default false,
    created_at timestamptz not null,
    expires_at timestamptz not null
);

create index sessions_of_player on lobby.sessions (player_id);
create index sessions_expiry on lobby.sessions (expires_at);

-- Counts for rate limits, shared by the replicas. A crash of Postgres forgives everyone.
create unlogged table lobby.allowances (
    -- A hash, since what is counted may be a name or an address.
    key bytea primary key,
    spent integer not null,
    -- How many of those are guesses that may yet prove right, and be given back.
    in_doubt integer not null,
    renews_at timestamptz not null
);

create table lobby.rooms (
    id uuid primary key,
    number bigint generated always as identity,
    name text not null,
    state text not null check (state in ('open', 'starting', 'playing', 'finished', 'closed')),
    host_id uuid not null,
    seats integer not null,
    -- A whist.v1.GameSetup. Its seats are filled in, for good, as the room starts.
    setup bytea not null,
    -- Null for a public room.
    code text unique,
    chat_disabled boolean not null,
    unrated boolean not null,
    chat_count integer not null default 0,
    kicked uuid[] not null,
    game_id uuid unique,
    rematch_id uuid,
    version integer not null,
    -- How long a silent member keeps their seat.
    seat_hold interval not null,
    -- Who chose the name and the settings, and in which call.
    created_by uuid not null,
    request_id uuid,
    created_at timestamptz not null,
    -- When the room next needs attention: to close it if open, to ask the table about it if starting
    -- or playing, and to forget it if over.
    due_at timestamptz not null,
    unique (created_by, request_id)
);

create index rooms_listed on lobby.rooms (state, number) where code is null;
create index rooms_due on lobby.rooms (state, due_at);

create table lobby.members (
    room_id uuid not null references lobby.rooms on delete cascade,
    id uuid not null,
    place integer not null,
    player_id uuid references lobby.players on delete cascade,
    bot text check ((bot is null) <> (player_id is null)),
    ready boolean not null,
    -- Set for a person in an open room.
    held_until timestamptz,
    -- False once the room is over, so that counting a player's rooms need not visit old ones.
    is_current boolean not null,
    primary key (room_id, id)
);

create index members_by_player on lobby.members (player_id, is_current);
create index members_held on lobby.members (held_until) where held_until is not null;

create type lobby.member as (id text, name text, bot text, ready boolean, held_until timestamptz);

-- So that a room and its members are read at the same moment.
create view lobby.whole_rooms as
select number, id as key, id::text, name, state, host_id::text, seats, setup, code, chat_disabled,
    unrated, kicked::text[], game_id::text, rematch_id::text, version, created_by::text, created_at,
    due_at,
    array(
        select (
            members.id::text, (select name from lobby.players where players.id = player_id),
            bot, ready, held_until
        )::lobby.member
        from lobby.members where room_id = rooms.id order by place
    ) as members
from lobby.rooms;

-- Two statements, so that the read sees what the lock's last holder did.
create function lobby.locked_room(room_id uuid) returns setof lobby.whole_rooms
language plpgsql volatile as $$
begin
    perform from lobby.rooms where id = room_id for no key update;
    return query select * from lobby.whole_rooms where key = room_id;
end;
$$;

create table lobby.messages (
    room_id uuid not null references lobby.rooms on delete cascade,
    number integer not null,
    player_id uuid not null references lobby.players on delete cascade,
    request_id uuid not null,
    text text not null,
    sent_at timestamptz not null,
    primary key (room_id, number),
    unique (player_id, request_id)
);

create index messages_by_age on lobby.messages (sent_at);

-- Each player's latest request for a quick match.
create table lobby.tickets (
    player_id uuid primary key references lobby.players on delete cascade,
    id uuid not null,
    -- Of the latest call that made or changed it.
    request_id uuid not null,
    state text not null check (state in ('waiting', 'matched', 'cancelled')),
    seats integer not null,
    allow_bots boolean not null,
    rating double precision not null,
    room_id uuid references lobby.rooms on delete cascade,
    created_at timestamptz not null,
    -- While it waits, when its player was last heard from; afterwards, when it was settled.
    seen_at timestamptz not null
);

create index tickets_waiting on lobby.tickets (seats, created_at) where state = 'waiting';
create index tickets_by_room on lobby.tickets (room_id);

create table lobby.acts (
    id uuid primary key,
    number bigint generated always as identity unique,
    operator_id uuid not null,
    action text not null,
    target_id uuid,
    detail text not null,
    reason text not null,
    outcome text not null check (outcome in ('pending', 'done', 'refused')),
    acted_at timestamptz not null
);

create index acts_by_target on lobby.acts (target_id, number);
create index acts_pending on lobby.acts (number) where outcome = 'pending';

grant usage on schema lobby to whist_lobby;
grant select, insert, update, delete on all tables in schema lobby to whist_lobby;
revoke update, delete on lobby.acts from whist_lobby;
grant update (outcome) on lobby.acts to whist_lobby;
