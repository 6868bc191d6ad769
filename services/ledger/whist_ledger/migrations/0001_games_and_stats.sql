-- Everything here is worked out from the event log, and can be again.
create schema ledger;

-- Every game that ended at or before this position is in the tables below, and no other is.
create table ledger.checkpoint (position bigint not null);
insert into ledger.checkpoint values (0);

create table ledger.games (
    -- The position in the log of the game's last event.
    position bigint primary key,
    game_id uuid not null unique,
    is_public boolean not null,
    player_ids uuid[] not null,
    -- A whist.v1.GameSummary.
    summary bytea not null
);

create table ledger.seats (
    player_id uuid not null,
    position bigint not null references ledger.games on delete cascade,
    primary key (player_id, position)
);

-- A player's totals, split by where they stood.
create table ledger.totals (
    player_id uuid not null,
    standing integer not null,
    games integer not null,
    hands integer not null,
    tricks integer not null,
    primary key (player_id, standing)
);

grant usage on schema ledger to whist_ledger;
grant select, insert, update, delete on all tables in schema ledger to whist_ledger;
