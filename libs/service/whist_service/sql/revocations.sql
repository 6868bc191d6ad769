-- A revocation is kept for 25 hours, which is longer than any access token can last.

-- name: revoke
insert into access.revocations (subject, below_generation, reason, revoked_at)
select unnest($1::uuid[]), $2, $3, clock_timestamp()
on conflict (subject) do update
set below_generation = excluded.below_generation,
    reason = excluded.reason,
    revoked_at = excluded.revoked_at;

-- name: recent
-- It looks back a minute before the last poll, for transactions that were then still open.
select now(), array(
    select (subject::text, below_generation, reason, revoked_at + interval '25 hours')
    from access.revocations
    where revoked_at > $1::timestamptz - interval '1 minute'
    order by revoked_at
);

-- name: drop_old
delete from access.revocations where subject in (
    select subject from access.revocations
    where revoked_at < now() - interval '25 hours' limit 10000
);
