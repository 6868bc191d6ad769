"""What a run prints at its end."""

from collections import Counter
from itertools import pairwise


def print_report(spans, stories, findings):
    """`spans` has each fault's name, start and end."""
    pauses = [
        pause
        for story in stories.values()
        if story.is_brisk
        for pause in pairwise(a.answered_at for a in story.attempts if a.outcome == "accepted")
        if pause[1] - pause[0] > 0.1
    ]
    print(f"\n{'Fault':<18}{'Fired':>6}  Longest pause in any game")
    for name, fired in sorted(Counter(name for name, _, _ in spans).items()):
        longest_s = max(
            (
                resumed - paused
                for each, start, end in spans
                if each == name
                for paused, resumed in pauses
                if paused < end and resumed > start
            ),
            default=0,
        )
        print(f"{name:<18}{fired:>6}  {longest_s:.1f} s")
    outcomes = Counter(attempt.outcome for story in stories.values() for attempt in story.attempts)
    sights = [sight for story in stories.values() for sight in story.sights]
    print(
        f"\nFaults: {len(spans):,}. Games: {len(stories):,} started, "
        f"{findings.games_verified:,} verified, {findings.split_games:,} split across replicas.\n"
        f"Commands: {outcomes['accepted']:,} accepted, {outcomes['refused']:,} refused, "
        f"{outcomes['unknown']:,} unknown. Events in the log: {findings.events:,}.\n"
        f"Streams checked: {len(sights):,}. "
        f"Ledger rows compared with a rebuild: {findings.ledger_rows:,}.\n"
        f"Problems: {len(findings.problems):,}."
    )
    kinds = Counter(problem.partition(": ")[0] for problem in findings.problems)
    for kind, times in kinds.most_common():
        example = next(problem for problem in findings.problems if problem.startswith(kind))
        print(f"  {times:,} like this: {example}")
