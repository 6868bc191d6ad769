"""A progress bar on standard error, where that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(what: str, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how much is done, and out of how much."""
    console = Console(stderr=True)
    hidden = not (wanted and console.is_terminal)
    # Rich would otherwise send standard output through the bar, and so to standard error.
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
