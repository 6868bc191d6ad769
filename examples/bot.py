import asyncio
import random

from whist_client import Client


async def main() -> None:
    async with Client() as client:  # WHIST_SERVER, or else a local `make up`
        await client.sign_in_as_guest("Dicey")
        room = await client.create_room(seats=2)
        game_id = await client.start_game(room.id, bots=["normal"])
        async with client.sit(game_id) as game:
            async for turn in game.turns():
                move = random.choice(turn.legal_moves)
                print(f"Holding {turn.view.cards}, I choose {move}")
                await turn.play(move)
            result = await game.result()
            print(f"Game {game_id}: I came in place {result.standings[game.seat]}")


asyncio.run(main())
