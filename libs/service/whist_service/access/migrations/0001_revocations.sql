create schema access;

-- Access tokens that no service may accept, though they have not expired.
create table access.revocations (
    -- A player's id, or a session's.
    subject uuid primary key,
    below_generation integer not null,
    -- The name of the whist.v1.ErrorReason that their holder is given.
    reason text not null,
    revoked_at timestamptz not null
);

create index revocations_by_time on access.revocations (revoked_at);

grant usage on schema access to whist_lobby, whist_table, whist_ledger;
grant select on access.revocations to whist_table, whist_ledger;
grant select, insert, update, delete on access.revocations to whist_lobby;
