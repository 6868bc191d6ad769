-- name: spend
-- Returns no row if the allowance is used up.
insert into lobby.allowances as old (key, spent, renews_at) values ($1, 1, $3)
on conflict (key) do update
set spent = case when old.renews_at <= $2 then 1 else old.spent + 1 end,
    renews_at = case when old.renews_at <= $2 then $3 else old.renews_at end
where old.renews_at <= $2 or old.spent < $4::bigint
returning true;

-- name: renewal
select renews_at from lobby.allowances where key = $1;

-- name: refund
update lobby.allowances set spent = spent - 1 where key = $1 and spent > 0;

-- name: drop_old
delete from lobby.allowances where renews_at <= $1;
