"""What the table publishes over NATS, after the deployment's prefix. See news.proto."""

from typing import Final

LOG_NOTICES: Final = "log"
PRESENCE: Final = "presence"
GAME_OPENED: Final = "games.opened"
GAME_ENDED: Final = "games.ended"
GAME_ANNULLED: Final = "games.annulled"
