-- name: spend
-- Returns no row if the allowance is used up.
insert into lobby.allowances as old (key, spent, in_doubt, renews_at) values ($1, 1, $5, $3)
on conflict (key) do update
set spent = case when old.renews_at <= $2 then 1 else old.spent + 1 end,
    in_doubt = case when old.renews_at <= $2 then $5 else old.in_doubt + $5 end,
    renews_at = case when old.renews_at <= $2 then $3 else old.renews_at end
where old.renews_at <= $2 or old.spent < $4::bigint
returning true;

-- name: renewal
select renews_at, in_doubt from lobby.allowances where key = $1;

-- name: settle
update lobby.allowances set in_doubt = in_doubt - 1, spent = spent - $2 where key = $1 and in_doubt > 0;

-- name: drop_old
delete from lobby.allowances where renews_at <= $1;
