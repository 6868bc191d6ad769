"""The commands of `whist`, and how their failures are told."""

import click

from whist_cli.account import account
from whist_cli.admin import admin
from whist_cli.demo import demo
from whist_cli.operate import make_secrets_command, migrate_command, serve, up
from whist_cli.replay import replay
from whist_cli.simulate import simulate
from whist_protocol.errors import WhistError
from whist_rules import InvalidRulesError
from whist_service.settings import SetupError


@click.group(
    commands=[
        up,
        demo,
        simulate,
        replay,
        account,
        admin,
        serve,
        migrate_command,
        make_secrets_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="knockout-whist")
def whist() -> None:
    """Run, try and inspect a Knock-Out Whist server."""


def run_command() -> None:
    try:
        whist(prog_name="whist", standalone_mode=False)
    except (WhistError, SetupError, InvalidRulesError, OSError) as error:
        raise click.ClickException(str(error)) from None
