-- `whist_eventlog.store.Heartbeat` says what these hold. Release 90cfda0 knows only the first three
-- columns, and can leave a wrong clock's time in beat_at, so the time in games has one of its own.
alter table eventlog.heartbeat
    add column number bigint not null default 0,
    add column game_time timestamptz,
    add column lead_ms bigint not null default 0,
    add column pulses jsonb not null default '{}',
    add column down_since timestamptz;
