-- A revocation is kept for 25 hours, which is longer than any access token can last.

-- name: revoke(ids, below, reason)!
insert into access.revocations (subject, below_generation, reason, revoked_at)
select unnest(:ids::uuid[]), :below, :reason, clock_timestamp()
on conflict (subject) do update
set below_generation = :below, reason = :reason, revoked_at = excluded.revoked_at;

-- name: recent(last_poll)^
-- It looks back a minute before the last poll, for transactions that were then still open.
select now(), array(
    select (subject::text, below_generation, reason, revoked_at + interval '25 hours')
    from access.revocations
    where revoked_at > :last_poll::timestamptz - interval '1 minute'
    order by revoked_at
);

-- name: drop_old(now)!
delete from access.revocations where subject in (
    select subject from access.revocations
    where revoked_at < least(now(), :now) - interval '25 hours' limit 10000
);
