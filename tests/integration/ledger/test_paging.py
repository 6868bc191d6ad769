"""Lists whose order changes between pages."""

import base64

from tests.support.wire import Wire, play_games, refused, resign_to
from whist.v1.ledger_pb2 import ListLeadersRequest, ListRivalriesRequest
from whist_client import HouseRules

QUICK = HouseRules(starting_cards=1)


async def test_later_pages_keep_the_order_of_the_first(deployment):
    node = await deployment.start("lobby", "table", "ledger", bot_pause_ms=0)
    *clients, newcomer = everyone = await node.clients(6)
    await play_games(clients, 1, QUICK)
    by_id, wire = {client.player.id: client for client in everyone}, Wire.of(node, clients[0])

    async def pages(method, request, field, meanwhile):
        found = []
        while not found or request.page_token:
            page = await method(request, metadata=wire.metadata)
            if not found:
                await meanwhile()
            found += getattr(page, field)
            request.page_token = page.next_page_token
        return found

    board = [leader async for leader in clients[0].leaderboard()]

    async def last_beats_first():
        for _ in range(5):
            await resign_to(by_id[board[-1].player.id], by_id[board[0].player.id])
        await resign_to(newcomer, by_id[board[2].player.id])
        assert (await anext(clients[0].leaderboard())).player == board[-1].player

    request = ListLeadersRequest(page_size=2)
    assert await pages(wire.ledger.ListLeaders, request, "leaders", last_beats_first) == board

    rivals = [rivalry.opponent async for rivalry in clients[0].rivalries()]

    async def meet_the_last():
        await play_games([clients[0], by_id[rivals[-1].id]], 1, QUICK)

    request = ListRivalriesRequest(page_size=len(rivals) - 1)
    found = await pages(wire.ledger.ListRivalries, request, "rivalries", meet_the_last)
    assert [rivalry.opponent for rivalry in found] == rivals


async def test_a_token_outlasts_a_rebuild_and_lapses_when_its_order_is_lost(node, monkeypatch):
    clients, chief = await node.clients(3), await node.key_holder()
    (game_id,), wire = await play_games(clients, 1, QUICK), Wire.of(node, clients[0])

    async def page(token=""):
        request = ListLeadersRequest(page_size=2, page_token=token)
        return await wire.ledger.ListLeaders(request, metadata=wire.metadata)

    token = (await page()).next_page_token
    second = await page(token)
    as_released = base64.urlsafe_b64encode(base64.urlsafe_b64decode(token).partition(b",")[0])
    assert await page(as_released) == second
    await play_games(clients, 1, QUICK)
    await chief.admin.rebuild("a test")
    await chief.auditor.wait_for_rebuild()
    assert await page(token) == second
    with monkeypatch.context() as patch, refused("INVALID_PAGE_TOKEN"):
        patch.setattr("whist_ledger.editions.MAX_GAMES_SINCE", 0)
        await page(token)
    await chief.admin.annul(game_id, "collusion")
    await chief.auditor.wait_for_rebuild()
    with refused("INVALID_PAGE_TOKEN"):
        await page(token)
