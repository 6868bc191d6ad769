-- name: take_turn()!
-- For whoever makes, swaps or drops a generation.
select pg_advisory_xact_lock(hashtext('ledger.generations'));

-- name: current(layout)
select id, state, position, annulled_through, damaged from ledger.generations
where layout = :layout and state <> 'retired';

-- name: add(layout, state)$
insert into ledger.generations (layout, state, annulled_through)
select :layout, :state, coalesce(max(position), 0) from eventlog.events
returning id;

-- name: advance(generation, batch)$
-- Its row lock makes replicas take turns; one that finds the position moved writes nothing.
update ledger.generations
set position = :batch.last_position, damaged = (damaged || :batch.damaged::text[])[1 : 100]
where id = :generation.id and position = :generation.position and state <> 'retired'
returning true;

-- name: next_to_project(position)$
select body from eventlog.events where position > :position and (sequence = 1 or seal is not null)
order by position limit 1;

-- name: retire(id)!
update ledger.generations set state = 'retired', retired_at = now() where id = :id;

-- name: promote(id)!
update ledger.generations set state = 'live' where id = :id;

-- name: retire_other_layouts(layout)!
-- A replica of another release that is still running will make its own again.
update ledger.generations set state = 'retired', retired_at = now()
where layout <> :layout and state <> 'retired';

-- name: forget_retired()
-- The wait lets calls that are still reading them finish.
delete from ledger.generations where retired_at < now() - interval '30 seconds' returning id;

-- name: tables_of(id)
select format('ledger.%I', tablename) from pg_tables
where schemaname = 'ledger' and starts_with(tablename, 'g' || :id::bigint || '_');
