-- name: append
select game_id::text from eventlog.append($1::eventlog.addition[]);

-- name: game_events
select body, hash, seal from eventlog.events
where game_id = $1 and sequence > $2
order by sequence;

-- name: last_sequence
select coalesce(max(sequence), 0) from eventlog.events where game_id = $1;

-- name: head
select coalesce(max(position), 0) from eventlog.events;

-- name: progress
select game_id::text, max(sequence), max(position) from eventlog.events
where position > $1
group by game_id;

-- name: milestones
select milestone.position, milestone.game_id::text, milestone.body, opening.body as opening
from eventlog.events as milestone
join eventlog.events as opening on opening.game_id = milestone.game_id and opening.sequence = 1
where milestone.position > $1 and (milestone.sequence = 1 or milestone.seal is not null)
order by milestone.position
limit $2;

-- name: ended_games
select id::text from unnest($1::uuid[]) as id
where (
    select seal is not null from eventlog.events where game_id = id order by sequence desc limit 1
);

-- name: due_games
select game_id::text, due_at from eventlog.live_games
where due_at <= $1 and game_id <> all ($2::uuid[])
order by due_at
limit $3;

-- name: live_games_of
select game_id::text, position
from eventlog.live_games join eventlog.events using (game_id)
where player_ids @> array[$1::uuid] and sequence = 1 and position < $2
order by position desc
limit $3;

-- name: live_openings
select position, body
from eventlog.live_games join eventlog.events using (game_id)
where sequence = 1 and position < $1
order by position desc
limit $2;

-- name: beat
update eventlog.heartbeat
set beat_at = greatest(beat_at, $1),
    last_outage_start = case when beat_at < $2 then beat_at else last_outage_start end,
    last_outage_end = case when beat_at < $2 then $1 else last_outage_end end
returning last_outage_start, last_outage_end;

-- name: news_checkpoint
select position from eventlog.news_checkpoint;

-- name: advance_news_checkpoint
update eventlog.news_checkpoint set position = greatest(position, $1);
