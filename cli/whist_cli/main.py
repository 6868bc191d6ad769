"""The `whist` command's entry point. Any failure is one plain line and a non-zero exit."""

import io
import os
import sys

import click

from whist_cli.shell import ignore_other_programs_variables


def main() -> None:
    ignore_other_programs_variables()
    # gRPC reads these as it is imported. Its own log lines would otherwise mix with ours.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every letter.
    try:
        from whist_cli.commands import run_command  # Slow enough for a Ctrl-C to land in it.

        run_command()
    except click.exceptions.NoArgsIsHelpError as help_wanted:
        help_wanted.show()
        sys.exit(help_wanted.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted", 130)


def _fail(message: str, exit_code: int) -> None:
    line = "".join(char if char.isprintable() else " " for char in message)
    click.echo(f"whist: {line}", err=True)
    sys.exit(exit_code)
