import asyncio
import random

from whist_client import Client


async def main() -> None:
    async with Client() as client:  # WHIST_SERVER, or else a local `make up`
        await client.sign_in_as_guest("Dicey")
        waiting = [room async for room in client.rooms() if len(room.members) < room.seats]
        room = await (client.join_room(waiting[0].id) if waiting else client.create_room(seats=2))
        game_id = await client.wait_for_game(room.id)
        async with client.sit(game_id) as game:
            async for turn in game.turns():
                await turn.play(random.choice(turn.legal_moves))
            result = await game.result()
            print(f"Game {game_id}: I came in place {result.standings[game.seat]}")


asyncio.run(main())
