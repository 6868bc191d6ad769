"""Commands for operators: `up`, `serve`, `migrate` and `secrets`."""

import asyncio
import os
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from pathlib import Path

import click
import structlog
from click.core import ParameterSource

from whist_audit import read_keys
from whist_cli.identity import default_data_folder
from whist_cli.practice import ignore_real_servers_settings, practice_stack
from whist_cli.running import run
from whist_cli.stack import SCHEMAS, SERVICES, local_stack
from whist_hosting.settings import Hosting, load_hosting
from whist_hosting.sharing import Shares
from whist_service.postgres.schemas import migrate
from whist_service.process.garbage import short_pauses
from whist_service.process.host import Host, serving
from whist_service.process.logs import configure_logs
from whist_service.process.ports import check_port_is_free
from whist_service.process.scheduling import give_way_to_moves, schedule_in_batches
from whist_service.settings import Settings, load_settings, misspelt_settings
from whist_service.setup_errors import SetupError
from whist_stack import credentials
from whist_stack.child import lasting_port
from whist_stack.local import check_is_data_folder, local_servers
from whist_stack.postgres_upgrade import upgrade_postgres
from whist_stack.shell import ignore_postgres_variables

log = structlog.get_logger()
FOLDER = click.Path(path_type=Path)
WEB_PORT_ABOVE = 80


@click.command()
@click.option(
    "--data",
    type=FOLDER,
    default=default_data_folder,
    show_default="~/.local/share/whist",
    help="The folder for the database, passwords and keys.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=7400, help="0 picks a free one.")
@click.option(
    "--web-port",
    type=click.IntRange(0, 65535),
    help=f"For browsers. By default {WEB_PORT_ABOVE} above --port, or if that is taken, any.",
)
@click.option(
    "--practice", is_flag=True, help="Offer seeds and scenarios, to test clients. Nothing is kept."
)
def up(data: Path, port: int, web_port: int | None, practice: bool) -> None:
    """Run everything on loopback, with a private Postgres and NATS."""

    async def run_stack() -> None:
        chosen_port = _usual_web_port(port) if web_port is None else web_port
        listen = f"127.0.0.1:{chosen_port or lasting_port()}"
        pages = os.environ.get("WHIST_PUBLIC_URL") or f"http://{listen}"
        stack = practice_stack(port) if practice else local_stack(data, port, public_url=pages)
        async with short_pauses(), stack as (host, servers):
            for_web = host.settings.model_copy(update={"web_listen": listen})
            async with _web(for_web, host) as url:
                lines = [f"ready on {host.address}", f"play at {url}"]
                if practice:
                    lines.append(f"practice only, with throwaway data in {servers.secrets.parent}")
                # In one write, since a script may read the first line and close the pipe.
                click.echo("\n".join(lines))
                await servers.watch_over()

    if practice:
        if click.get_current_context().get_parameter_source("data") is not ParameterSource.DEFAULT:
            raise click.UsageError("a practice server has a throwaway folder, so leave out --data")
        ignore_real_servers_settings()
    _start_up()
    with suppress(click.Abort):
        run(run_stack())


def _usual_web_port(port: int) -> int:
    with suppress(SetupError, OverflowError):
        if port:
            check_port_is_free(f"127.0.0.1:{port + WEB_PORT_ABOVE}")
            return port + WEB_PORT_ABOVE
    return 0


def _web(settings: Settings, beside: Host | None) -> AbstractAsyncContextManager[str]:
    from whist_web.app import serving_web  # Only now, to keep the other commands small and quick.

    return serving_web(settings, beside)


@click.command()
@click.argument("services", nargs=-1, required=True, type=click.Choice([*SERVICES, "web"]))
def serve(services: tuple[str, ...]) -> None:
    """Run services, as the WHIST_* settings say. All but web share one port."""

    async def run_services(settings: Settings) -> None:
        async with short_pauses(), AsyncExitStack() as stack:
            host, lines = None, []
            if chosen := {name: SERVICES[name] for name in services if name != "web"}:
                if settings.admin_database_password:
                    await migrate(settings, SCHEMAS)
                host = await stack.enter_async_context(serving(settings, chosen))
                lines.append(f"ready on {host.address}")
            if "web" in services:
                lines.append(f"play at {await stack.enter_async_context(_web(settings, host))}")
            click.echo("\n".join(lines))
            await asyncio.Event().wait()

    schedule_in_batches()
    if {"table", "web"}.isdisjoint(services):
        give_way_to_moves()
    with suppress(click.Abort):
        run(run_services(_start_up()))


@click.command("migrate")
@click.option("--roles-only", is_flag=True, help="Leave the database empty, to restore a dump.")
@click.option(
    "--data", type=FOLDER, help="Carry this folder of `whist up` to the newest Postgres installed."
)
def migrate_command(roles_only: bool, data: Path | None) -> None:
    """Make the services' database roles, and bring the schemas up to date."""
    if data and roles_only:
        raise click.UsageError("--roles-only is for your own Postgres, and not for --data")
    settings = _start_up()
    run(_migrate_folder(data) if data else migrate(settings, () if roles_only else SCHEMAS))


async def _migrate_folder(data: Path) -> None:
    check_is_data_folder(data)
    kept = await upgrade_postgres(data)
    async with local_servers(data) as servers:
        await migrate(servers.settings(), SCHEMAS)
    click.echo(f"{data} is on the newest Postgres that is installed")
    if kept:
        click.echo(f"the old database is in {kept}; delete it once all is well")


@click.command("secrets")
@click.argument("folder", type=FOLDER)
@click.option("--share", type=FOLDER, help="Also copy each part's own secrets to a folder in here.")
@click.option("--certificate", type=FOLDER, help="Share this TLS chain and key with the edge.")
@click.option("--extra-ca", type=FOLDER, help="Have the parts trust this authority too.")
@click.option("--rotate-seal-key", is_flag=True, help="Replace the key that signs games.")
@click.option("--rotate-token-key", is_flag=True, help="Replace the key that signs access tokens.")
def make_secrets_command(
    folder: Path,
    share: Path | None,
    certificate: Path | None,
    extra_ca: Path | None,
    rotate_seal_key: bool,
    rotate_token_key: bool,
) -> None:
    """Make any passwords and keys that FOLDER lacks, for WHIST_SECRETS_DIR."""
    if (certificate or extra_ca) and not share:
        raise click.UsageError(f"--{'certificate' if certificate else 'extra-ca'} needs --share")
    for_hosting = Shares(load_hosting(), certificate, extra_ca) if share else None
    if rotate_seal_key:
        credentials.rotate_seal_key(folder)
        (key_id,) = read_keys(folder / "seal_public_key.pem").by_id
        click.echo(f"the new seal key is {key_id}; restart the table to use it")
    if rotate_token_key:
        credentials.rotate_token_key(folder)
        click.echo("there is a new token key; restart all the services together to use it")
    credentials.make_secrets(folder)
    if share and for_hosting:
        credentials.share_secrets(folder, share)
        for_hosting.write(folder, share)
    click.echo(f"secrets are in {folder}")


def _start_up() -> Settings:
    settings = load_settings()
    configure_logs(settings.log_level)
    ignore_postgres_variables(settings.database_url)
    for name, near in misspelt_settings(Hosting).items():
        log.warning("not a setting", name=name, did_you_mean=near)
    return settings
