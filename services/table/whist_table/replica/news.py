"""Openings and results, for the lobby and for operators' own tools."""

from typing import Final

from whist.v1.news_pb2 import GameNews
from whist_eventlog.store import Milestone
from whist_protocol.events import milliseconds
from whist_protocol.topics import GAME_ANNULLED, GAME_ENDED, GAME_OPENED
from whist_table.replica.environment import Environment
from whist_table.replica.metrics import TableMetrics

POLL_EVERY_S: Final = 2
REST_S: Final = 0.2
_BATCH: Final = 200
_TOPICS: Final = {
    "game_opened": GAME_OPENED,
    "game_ended": GAME_ENDED,
    "game_annulled": GAME_ANNULLED,
}


async def relay_news(env: Environment, metrics: TableMetrics) -> None:
    """They are read back from the log, so none is lost if NATS is down or this process dies."""
    while milestones := await env.store.unrelayed(_BATCH):
        for milestone in milestones:
            news = news_of(milestone)
            if not (topic := _TOPICS.get(milestone.event.WhichOneof("kind") or "")):
                metrics.set_aside(news.game_id, ValueError("its first or last event is damaged"))
                continue
            # With the time, since a game can end a second time after a restore.
            unique = f"{news.game_id}.{topic}.{milliseconds(news.time)}"
            await env.bus.publish_news(topic, news.SerializeToString(), unique)
        await env.store.mark_relayed(milestones[-1].position)
        if len(milestones) < _BATCH:  # On a busy server there is always more, so let it gather.
            return


def news_of(milestone: Milestone) -> GameNews:
    position, opened, event = milestone
    if event.HasField("game_annulled"):
        return GameNews(game_id=event.game_annulled.game_id, position=position, time=event.time)
    ended = event.game_ended
    return GameNews(
        game_id=opened.game_id,
        position=position,
        time=event.time,
        setup=opened.setup,
        result=ended.result if ended.HasField("result") else None,
        voided=ended.HasField("voided"),
        request_id=event.request_id,
    )
