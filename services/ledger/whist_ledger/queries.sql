-- name: take_turn
-- For whoever makes, swaps or drops a generation.
select pg_advisory_xact_lock(hashtext('ledger.generations'));

-- name: current
select id, state, position, annulled_through, damaged from ledger.generations
where layout = $1 and state <> 'retired';

-- name: add
insert into ledger.generations (layout, state, annulled_through)
select $1, $2, coalesce(max(position), 0) from eventlog.events
returning id;

-- name: advance
-- Its row lock makes replicas take turns; one that finds the position moved writes nothing.
update ledger.generations set position = $3, damaged = (damaged || $4::text[])[:100]
where id = $1 and position = $2 and state <> 'retired'
returning true;

-- name: next_to_project
select body from eventlog.events where position > $1 and (sequence = 1 or seal is not null)
order by position limit 1;

-- name: retire
update ledger.generations set state = 'retired', retired_at = now() where id = $1;

-- name: promote
update ledger.generations set state = 'live' where id = $1;

-- name: retire_other_layouts
-- A replica of another release that is still running will make its own again.
update ledger.generations set state = 'retired', retired_at = now()
where layout <> $1 and state <> 'retired';

-- name: forget_retired
-- The wait lets calls that are still reading them finish.
delete from ledger.generations where retired_at < now() - interval '30 seconds' returning id;

-- name: tables_of
select format('ledger.%I', tablename) from pg_tables
where schemaname = 'ledger' and starts_with(tablename, 'g' || $1::bigint || '_');
