-- Everything here is worked out from the event log, and can be again. So the ledger makes its own
-- tables: a set for each generation, named g<id>_<table>. See the `projections` folder.
create schema ledger;

create table ledger.generations (
    id bigint generated always as identity primary key,
    -- Names the projections and their versions, so two releases can each keep their own tables.
    layout text not null,
    state text not null check (state in ('building', 'live', 'retired')),
    -- Every game that opened or ended at or before this position is in its tables, and no other is.
    position bigint not null default 0,
    -- It leaves out the games that were annulled at or before this position.
    annulled_through bigint not null,
    -- The first hundred games that it leaves out because their rows cannot be read.
    damaged text[] not null default '{}',
    retired_at timestamptz
);

create unique index on ledger.generations (layout, state) where state <> 'retired';

grant usage, create on schema ledger to whist_ledger;
grant select, insert, update, delete on ledger.generations to whist_ledger;
