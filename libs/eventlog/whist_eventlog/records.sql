-- name: records
select game_id::text,
    array_agg(body order by sequence), array_agg(hash order by sequence),
    (array_agg(seal order by sequence desc) filter (where seal is not null))[1]
from eventlog.events where game_id = any ($1::uuid[])
group by game_id;

-- name: milestones
select position, game_id::text,
    case when seal is null then array[body] else array(
        select body from eventlog.events where game_id = milestone.game_id order by sequence
    ) end
from eventlog.events as milestone
where position > $1 and (sequence = 1 or seal is not null)
order by position
limit $2;

-- name: begun
select game_id::text from eventlog.events
where game_id = any ($1::uuid[]) and sequence = 1 and position <= $2;

-- name: end_of_stretch
select least($2::bigint, (
    select position from eventlog.events where position > $1 and seal is not null
    order by position offset $3 - 1 limit 1
), (
    select position from eventlog.events where position > $1
    order by position offset $4 - 1 limit 1
));

-- name: stretch
select game_id::text, array_agg(position order by position), array_agg(sequence order by position),
    bool_or(seal is not null),
    bool_or(sequence = 1) and not bool_or(seal is not null)
        and not exists (select from eventlog.live_games where game_id = stretch.game_id)
        and not exists (
            select from eventlog.events where game_id = stretch.game_id and seal is not null
        )
from eventlog.events as stretch where position > $1 and position <= $2
group by game_id
order by max(position);

-- name: keys
select key_id, key, first_used_at from eventlog.keys order by first_used_at, key_id;

-- name: add_key
insert into eventlog.keys (key_id, key) values ($1, $2) on conflict do nothing;
