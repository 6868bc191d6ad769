"""Openings and results, for the lobby and for operators' own tools."""

from typing import Final

from whist.v1.news_pb2 import GameNews
from whist_eventlog.reader import EventLog, Milestone
from whist_service.bus import GAME_ANNULLED, GAME_ENDED, GAME_OPENED, Bus

POLL_EVERY_S: Final = 2
REST_S: Final = 0.2
_BATCH: Final = 200
_TOPICS: Final = {
    "game_opened": GAME_OPENED,
    "game_ended": GAME_ENDED,
    "game_annulled": GAME_ANNULLED,
}


async def relay_news(log: EventLog, bus: Bus) -> None:
    """Publish openings and results to JetStream.

    They are read back from the log, so none is lost if NATS is down or this process dies.
    Replicas may publish the same one; JetStream drops repeats that come close together.
    """
    while milestones := await log.milestones(await log.news_checkpoint(), _BATCH):
        await bus.connected()
        async with bus.jetstream() as jetstream:
            for milestone in milestones:
                news = news_of(milestone)
                topic = _TOPICS[str(milestone.event.WhichOneof("kind"))]
                # With the time, since a game can end a second time after a restore.
                unique = f"{news.game_id}.{topic}.{news.time.ToMilliseconds()}"
                await jetstream.publish(
                    bus.subject(topic), news.SerializeToString(), headers={"Nats-Msg-Id": unique}
                )
        await log.advance_news_checkpoint(milestones[-1].position)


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
