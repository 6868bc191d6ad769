-- name: checkpoint
select position from ledger.checkpoint;

-- name: advance_checkpoint
-- Its row lock makes replicas take turns; one that finds the checkpoint moved writes nothing.
update ledger.checkpoint set position = $2 where position = $1 returning true;

-- name: add_game
with game as (
    insert into ledger.games (position, game_id, is_public, player_ids, summary)
    values ($1, $2, $3, $4, $5)
    returning position, player_ids
)
insert into ledger.seats (player_id, position) select unnest(player_ids), position from game;

-- name: add_to_totals
insert into ledger.totals (player_id, standing, games, hands, tricks) values ($1, $2, 1, $3, $4)
on conflict (player_id, standing) do update
set games = totals.games + 1,
    hands = totals.hands + excluded.hands,
    tricks = totals.tricks + excluded.tricks;

-- name: totals
select standing, games, hands, tricks from ledger.totals where player_id = $1;

-- name: games_of_player
select position, summary from ledger.seats join ledger.games using (position)
where player_id = $1 and position < $3 and (is_public or $2 = any (player_ids))
order by position desc
limit $4;
