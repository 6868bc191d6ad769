-- name: add
-- Returns no row if the id is taken.
insert into lobby.acts (id, operator_id, action, target_id, detail, reason, outcome, acted_at)
values ($1, $2, $3, $4, $5, $6, $7, $8)
on conflict (id) do nothing
returning true;

-- name: act
select * from lobby.acts where id = $1;

-- name: settle
update lobby.acts set outcome = $2 where id = $1 and outcome <> 'done';

-- name: pending
select * from lobby.acts where outcome = 'pending' order by number limit 100;

-- name: latest
select * from lobby.acts where number < $1 order by number desc limit $2;

-- name: latest_on_target
select * from lobby.acts where number < $1 and target_id = $3
order by number desc limit $2;
