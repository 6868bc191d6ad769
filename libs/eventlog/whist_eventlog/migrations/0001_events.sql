create schema eventlog;

create table eventlog.events (
    -- Dense, and in commit order: whoever has read up to a position has missed nothing before it.
    position bigint primary key,
    -- An annulment is a record of one sealed event, under an id of its own.
    game_id uuid not null,
    sequence integer not null,
    -- A whist.v1.Event. These very bytes are hashed.
    body bytea not null,
    -- SHA-256 of the hash before it and the body.
    hash bytea not null,
    -- A whist.v1.Seal, on a game's last event.
    seal bytea,
    unique (game_id, sequence)
);

create index events_first_and_last on eventlog.events (position)
    where sequence = 1 or seal is not null;

create function eventlog.refuse_change() returns trigger language plpgsql as $$
begin
    raise exception 'eventlog.% is append-only', tg_table_name;
end;
$$;

create trigger append_only before update or delete or truncate on eventlog.events
    for each statement execute function eventlog.refuse_change();

-- Every public key that a table has started with, so that old games outlive a change of key.
create table eventlog.keys (
    key_id text primary key,
    key bytea not null,
    first_used_at timestamptz not null default now()
);

create trigger append_only before update or delete or truncate on eventlog.keys
    for each statement execute function eventlog.refuse_change();

-- One row for each game in play. All of it can be worked out again from the events.
create table eventlog.live_games (
    game_id uuid primary key,
    player_ids uuid[] not null,
    -- When the server must next look at the game. It may be early, but is never late.
    due_at timestamptz not null
);

create index live_games_due on eventlog.live_games (due_at);
create index live_games_players on eventlog.live_games using gin (player_ids);

-- One row. Every table replica marks the time here, so a gap means that none was in service.
create table eventlog.heartbeat (
    beat_at timestamptz,
    last_outage_start timestamptz,
    last_outage_end timestamptz
);
insert into eventlog.heartbeat default values;

-- How far along the log openings and results have been published to JetStream.
create table eventlog.news_checkpoint (position bigint not null);
insert into eventlog.news_checkpoint values (0);

create type eventlog.addition as (
    game_id uuid,
    -- The hash of the game's last stored event; 32 zero bytes to open a game.
    expected_hash bytea,
    bodies bytea[],
    hashes bytea[],
    seal bytea,
    due_at timestamptz,
    -- Whether due_at may move later. Players' moves leave it early, which saves a write for each.
    postpones boolean,
    player_ids uuid[]
);

-- Adds each game's events, all or none. Returns the games that were as expected; the others are
-- conflicts. Call it in autocommit, at READ COMMITTED.
create function eventlog.append(batch eventlog.addition[])
returns table (game_id uuid)
language plpgsql volatile security definer
set search_path = ''
-- The plan is made once, perhaps while the tables are empty, and must suit them when they are full.
set plan_cache_mode = force_generic_plan
set enable_seqscan = off
set enable_hashjoin = off
set enable_mergejoin = off
set jit = off
as $$
#variable_conflict use_column
declare
    head bigint;
begin
    if current_setting('synchronous_commit') = 'off' then
        perform set_config('synchronous_commit', 'on', true);
    end if;
    -- The lock is a statement of its own, so that the next ones see the last holder's rows.
    perform pg_advisory_xact_lock(hashtext('eventlog.append'));
    select coalesce(max(position), 0) into head from eventlog.events;

    return query
    with accepted as (
        select addition.*, coalesce(tail.sequence, 0) as last_sequence,
            head + sum(cardinality(bodies)) over (order by ordinality) - cardinality(bodies)
                as position_before
        from unnest(batch) with ordinality as addition
        left join lateral (
            select sequence, hash, seal from eventlog.events
            where events.game_id = addition.game_id order by sequence desc limit 1
        ) as tail on true
        where tail.seal is null
            and addition.expected_hash = coalesce(tail.hash, decode(repeat('00', 32), 'hex'))
    ),
    inserted as (
        insert into eventlog.events (position, game_id, sequence, body, hash, seal)
        select position_before + event.n, game_id, last_sequence + event.n, event.body, event.hash,
            case when event.n = cardinality(bodies) then seal end
        from accepted, unnest(bodies, hashes) with ordinality as event (body, hash, n)
    ),
    opened as (
        insert into eventlog.live_games (game_id, player_ids, due_at)
        select game_id, player_ids, due_at from accepted where last_sequence = 0 and seal is null
    ),
    rescheduled as (
        update eventlog.live_games as live set due_at = accepted.due_at
        from accepted
        where live.game_id = accepted.game_id and accepted.seal is null
            and (accepted.due_at < live.due_at or accepted.postpones)
    ),
    ended as (
        delete from eventlog.live_games
        where game_id = any (array(select game_id from accepted where seal is not null))
    )
    select game_id from accepted;
end;
$$;

revoke execute on function eventlog.append from public;
grant usage on schema eventlog to whist_table, whist_ledger;
grant select on eventlog.events, eventlog.live_games, eventlog.keys to whist_table, whist_ledger;
grant execute on function eventlog.append to whist_table;
grant insert on eventlog.keys to whist_table;
grant select, update on eventlog.news_checkpoint, eventlog.heartbeat to whist_table;
