"""The `whist` command's entry point. Any failure is one plain line and a non-zero exit."""

import os
import sys

# gRPC reads these as it is imported. Its own log lines would otherwise mix with ours.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import click

from whist_cli.demo import demo
from whist_cli.operate import make_secrets_command, migrate_command, serve, up
from whist_cli.replay import replay
from whist_cli.simulate import simulate
from whist_protocol.errors import WhistError
from whist_rules import InvalidRulesError
from whist_service.settings import SetupError


@click.group(
    commands=[up, demo, simulate, replay, serve, migrate_command, make_secrets_command],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="knockout-whist")
def whist() -> None:
    """Run, try and inspect a Knock-Out Whist server."""


def main() -> None:
    try:
        whist(prog_name="whist", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as help_wanted:
        help_wanted.show()
        sys.exit(help_wanted.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except (WhistError, SetupError, InvalidRulesError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, exit_code: int) -> None:
    line = "".join(char if char.isprintable() else " " for char in message)
    click.echo(f"whist: {line}", err=True)
    sys.exit(exit_code)
