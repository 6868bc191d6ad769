import asyncio
import random

from whist_client import Client, WhistError


async def main() -> None:
    # It reaches WHIST_SERVER, or else a local `make up`, and waits for good if that is away.
    async with Client(patience_s=None) as client:
        await client.sign_in_as_guest("Dicey")
        room = await client.create_room(seats=2)
        game_id = await client.start_game(room.id, bots=["normal"])
        async with client.sit(game_id) as game:
            async for turn in game.turns():
                move = random.choice(turn.legal_moves)
                print(f"Holding {turn.view.cards}, I choose {move}")
                try:
                    await turn.play(move)
                except WhistError as error:  # While we were cut off, the clock may have moved.
                    if error.reason not in ("STALE_TURN", "SEAT_TAKEN_OVER", "GAME_OVER"):
                        raise
            result = await game.result()
            print(f"Game {game_id}: I came in place {result.standings[game.seat]}")


asyncio.run(main())
