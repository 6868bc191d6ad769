-- name: page
-- One statement, so that the figures and the position are from the same moment.
select position, figures.*
from ledger.generations left join lateral (
    select player_id::text, stats, value, deviation, games,
        (
            select coalesce(sum(
                (('x' || left(opponent_id::text, 4))::bit(16)::integer + 1)::bigint
                * (games + 3 * ahead + 7 * behind)
            ), 0)::bigint
            from {g}_rivalries where player_id = totals.player_id
        ) as rivalries_sum,
        (
            select coalesce(sum(value order by position), 0)
            from {g}_rating_changes where player_id = totals.player_id
        ) as ratings_sum
    from (select * from {g}_totals where player_id > $2 order by player_id limit $3) as totals
    full join (select * from {g}_ratings where player_id > $2 order by player_id limit $3) as ratings
        using (player_id)
    order by 1 limit $3
) as figures on true
where id = $1
order by player_id;
