"""The table with a fault put in on purpose, to show that the checks can fail.

`python -m tests.chaos.sabotage NAME serve table`
"""

import asyncio
import sys

from tests.chaos.checks import LOST, REFUSED_YET_STORED
from whist_cli.main import main


def forget_request_ids():
    from whist_table.replica import runner

    runner.earlier_answer = lambda *_: None


def acknowledge_before_the_commit():
    from whist_eventlog.writer import Writer

    append, latest = Writer.append, {}

    async def append_later(writer, addition, previous):
        await asyncio.gather(asyncio.sleep(0.2), *filter(None, [previous]))
        await append(writer, addition)

    async def append_in_haste(writer, addition):
        previous = latest.get(addition.game_id)
        task = latest[addition.game_id] = asyncio.create_task(
            append_later(writer, addition, previous)
        )
        if not addition.events or addition.events[0].event.sequence == 1:
            await task
        return True

    Writer.append = append_in_haste


SABOTAGES = {
    "no-deduplication": (forget_request_ids, REFUSED_YET_STORED),
    "early-acknowledgement": (acknowledge_before_the_commit, LOST),
}
"""Each with the complaint that must follow."""

if __name__ == "__main__":
    SABOTAGES[sys.argv.pop(1)][0]()
    main()
