"""AccountService: guests, their sessions and their names."""

import hashlib
import secrets
import uuid
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist.v1 import accounts_pb2 as pb
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime, to_timestamp
from whist_service.database import Database, load_queries
from whist_service.inputs import check_ids, check_name
from whist_service.rate_limit import RateLimit
from whist_service.settings import Settings
from whist_service.tokens import PLAYERS, Caller, issue_token

SQL: Final = load_queries("whist_lobby", "sql/accounts.sql")
MAX_NAME_LENGTH: Final = 32
MAX_PLAYER_IDS: Final = 350
UNUSED_SESSION_LIFETIME_MS: Final = 90 * 24 * 3600 * 1000


class Accounts:
    def __init__(
        self, database: Database, key: Ed25519PrivateKey, settings: Settings, clock: Clock
    ) -> None:
        self._database = database
        self._key = key
        self._token_lifetime_s = settings.token_lifetime_s
        self._clock = clock
        self._sign_ins = RateLimit("sign-ins", settings.max_sign_ins_per_s, clock)
        self._refreshes = RateLimit("refreshes", settings.max_sign_ins_per_s, clock)

    async def sign_in_as_guest(self, request: pb.SignInAsGuestRequest) -> pb.SignInAsGuestResponse:
        self._sign_ins.spend()
        player = pb.Player(id=str(uuid.uuid4()), name=check_name(request.name, MAX_NAME_LENGTH))
        refresh_token, now_ms = secrets.token_urlsafe(32), self._clock()
        await self._database.fetch(
            SQL["add_guest"],
            player.id,
            player.name,
            to_datetime(now_ms),
            _hash(refresh_token),
            to_datetime(now_ms + UNUSED_SESSION_LIFETIME_MS),
        )
        return pb.SignInAsGuestResponse(session=self._session(player, refresh_token))

    async def refresh_session(self, request: pb.RefreshSessionRequest) -> pb.RefreshSessionResponse:
        self._refreshes.spend()
        if not request.refresh_token:
            raise WhistError.of(Reason.MISSING_FIELD, "refresh_token is required")
        now_ms = self._clock()
        player = await self._database.fetch_one(
            SQL["extend_session"],
            _hash(request.refresh_token),
            to_datetime(now_ms),
            to_datetime(now_ms + UNUSED_SESSION_LIFETIME_MS),
        )
        if player is None:
            raise WhistError.of(Reason.TOKEN_INVALID, "that session is unknown; sign in again")
        session = self._session(pb.Player(**player), request.refresh_token)
        return pb.RefreshSessionResponse(session=session)

    async def get_players(self, request: pb.GetPlayersRequest, _: Caller) -> pb.GetPlayersResponse:
        player_ids = check_ids(request.player_ids, "player_ids", MAX_PLAYER_IDS)
        rows = await self._database.fetch(SQL["players"], player_ids)
        return pb.GetPlayersResponse(players=[pb.Player(**row) for row in rows])

    async def drop_expired_sessions(self) -> None:
        await self._database.fetch(SQL["drop_expired_sessions"], to_datetime(self._clock()))

    def _session(self, player: pb.Player, refresh_token: str) -> pb.Session:
        expires_ms = (self._clock() // 1000 + self._token_lifetime_s) * 1000
        return pb.Session(
            player=player,
            access_token=issue_token(self._key, player.id, PLAYERS, expires_ms),
            expire_time=to_timestamp(expires_ms),
            refresh_token=refresh_token,
        )


def _hash(refresh_token: str) -> bytes:
    return hashlib.sha256(refresh_token.encode()).digest()
