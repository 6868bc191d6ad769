"""Whose budget pays for a request, as far as a gateway with no key can tell.

A token stands for its player only once a service has issued it, or taken it. So a made-up token
earns no budget of its own, and cannot spend anyone else's.
"""

from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Final

import jwt

from whist_protocol.errors import WhistError
from whist_service.access.budgets import Budget, Budgets
from whist_service.calls import costs
from whist_service.calls.streams import check_players_streams
from whist_service.counting import count_down
from whist_service.settings import Settings


@dataclass(slots=True)
class Visit:
    """One call, and whose it is."""

    budget: Budget
    token: str
    """Empty if the call needs none."""
    player_id: str
    """Empty until the token is known."""
    refusal: WhistError | None = None
    """For the gateway to tell, in the protocol that the caller speaks."""


current_visit: Final = ContextVar[Visit]("current_visit")


class Callers:
    def __init__(self, settings: Settings) -> None:
        self.budgets = Budgets(settings)
        self._settings = settings
        self._player_with: OrderedDict[str, str] = OrderedDict()
        self._streams: Counter[tuple[str, str]] = Counter()

    @asynccontextmanager
    async def visit(self, rpc: str, authorization: str, address: str) -> AsyncIterator[Visit]:
        """Waits until the call is paid for, or has a refusal."""
        purpose = costs.purpose_of(rpc)
        token = "" if purpose else authorization.partition(" ")[2]
        if player_id := self._player_with.get(token, ""):
            self._player_with.move_to_end(token)
        budget = self.budgets.of(player_id or (address, purpose or "an unknown token"))
        cost = costs.WEB_CALL if player_id else costs.WEB_CALL_BY_A_STRANGER
        current_visit.set(visit := Visit(budget, token, player_id))
        try:
            await budget.open_call(cost)
        except WhistError as refusal:
            budget.charge(cost)
            visit.refusal = refusal
        try:
            yield visit
        finally:
            if not visit.refusal:
                visit.budget.close_call()

    def note_answered(self, visit: Visit) -> None:
        """A service has taken its token, so the rest of the call is its player's to pay for."""
        if visit.token and not visit.player_id:
            visit.player_id = self.remember(visit.token)
            visit.budget.hand_call_to(budget := self.budgets.of(visit.player_id))
            visit.budget = budget

    def remember(self, token: str) -> str:
        """Returns the id of its player."""
        player_id: str = jwt.decode(token, options={"verify_signature": False})["sub"]
        self._player_with[token] = player_id
        if len(self._player_with) > self._settings.max_streams:
            self._player_with.popitem(last=False)
        return player_id

    def forget(self, token: str) -> None:
        self._player_with.pop(token, None)

    @contextmanager
    def streaming(self, player_id: str, service: str) -> Iterator[None]:
        """A service cannot count for us: a stream that it has ended may lie unread here."""
        theirs = player_id, service
        check_players_streams(self._streams[theirs], self._settings.max_streams_per_player)
        self._streams[theirs] += 1
        try:
            yield
        finally:
            count_down(self._streams, theirs)
