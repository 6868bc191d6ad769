-- name: spend(key, now, most, in_doubt)$
-- Returns no row if the allowance is used up.
insert into lobby.allowances as old (key, spent, in_doubt, renews_at)
values (:key, 1, :in_doubt, :now::timestamptz + interval '1 minute')
on conflict (key) do update
set spent = case when old.renews_at <= :now then 1 else old.spent + 1 end,
    in_doubt = case when old.renews_at <= :now then :in_doubt else old.in_doubt + :in_doubt end,
    renews_at = case when old.renews_at <= :now then excluded.renews_at else old.renews_at end
where old.renews_at <= :now or old.spent < :most::bigint
returning true;

-- name: certain_renewal(key)$
select renews_at from lobby.allowances where key = :key and in_doubt = 0;

-- name: settle(key, refund)!
update lobby.allowances set in_doubt = in_doubt - 1, spent = spent - :refund
where key = :key and in_doubt > 0;

-- name: drop_old(now)!
delete from lobby.allowances where renews_at <= :now;
