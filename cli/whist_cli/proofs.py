"""`whist export`, `whist key` and `whist verify`."""

import asyncio
from pathlib import Path
from typing import Final
from uuid import UUID

import click

from whist_audit import Keys, ProofError, Receipt, check_receipt, read_proof, verify, write_proof
from whist_audit.explain import not_proved, proved
from whist_cli.display import print_json, printable, warn
from whist_cli.files import each_file, file_to_write, load_keys, load_receipts
from whist_cli.identity import Identity, explained
from whist_cli.options import (
    as_anyone,
    as_player,
    json_option,
    key_option,
    output_option,
    receipt_option,
)
from whist_cli.progress import progress_bar
from whist_cli.running import asynchronous
from whist_cli.search import Search, search_options
from whist_client import Client, WhistError
from whist_rules import Record

EXPORTS_AT_ONCE: Final = 8
_LOST: Final = ("GAME_NOT_FOUND", "GAME_NOT_FINISHED", "GAME_PRIVATE", "GAME_DAMAGED")
"""What is said of a listed game that has lost its rows, its last or its first."""
PATH = click.Path(path_type=Path, allow_dash=True)


@click.command()
@click.argument("game", type=click.UUID, required=False)
@output_option(help="A file; for many games, a folder.", show_default="GAME.json")
@click.option("--all", "everything", is_flag=True, help="Every game that you may see.")
@search_options
@as_anyone
async def export(
    who: Identity, game: UUID | None, output: Path | None, everything: bool, search: Search
) -> None:
    """Save the proof of GAME, or of every game that the options pick out."""
    if bool(game) == bool(search or everything):
        raise click.UsageError("name one game, or else pick some with --player, --since or --all")
    if game is None and (output is None or search.state == "live"):
        raise click.UsageError("name a folder with -o, and games that are over")
    if game is None and output and output.is_file():
        raise click.UsageError(f"{output} is a file, and many games need a folder")
    async with who.client() as client:
        if game:
            file = file_to_write(output or Path(), f"{game}.json")
            _save(file, write_proof(await client.proof(str(game))))
            click.echo(f"Saved {file}", err=True)
        elif output:
            count, failures = await _export_many(client, search, output)
            click.echo(f"Saved {count:,} {'game' if count == 1 else 'games'} in {output}", err=True)
            if failures:
                raise click.ClickException(f"{failures:,} could not be saved")


async def _export_many(client: Client, search: Search, folder: Path) -> tuple[int, int]:
    """How many games were saved, and how many were too damaged for that."""
    failed = []
    with progress_bar("Exporting") as show:
        game_ids = [UUID(game.game_id) async for game in await search.run(client)]
        folder.mkdir(parents=True, exist_ok=True)
        to_do = enumerate(game_ids)

        async def keep_exporting() -> None:
            for done, game_id in to_do:
                try:
                    _save(folder / f"{game_id}.json", write_proof(await client.proof(str(game_id))))
                except WhistError as error:
                    if error.reason not in _LOST:
                        raise
                    warn(f"game {game_id}: {error}")
                    failed.append(game_id)
                show(done, len(game_ids))

        async with asyncio.TaskGroup() as exports:
            for _ in range(EXPORTS_AT_ONCE):
                exports.create_task(keep_exporting())
    return len(game_ids) - len(failed), len(failed)


@click.command()
@output_option(default="-", help="A file, or a folder for keys.pem.")
@as_player
@asynchronous
async def key(who: Identity, output: Path) -> None:
    """Save the server's public keys, old and new. Keep them, for `whist verify`."""
    async with who.remembering() as client:
        try:
            keys = await client.keys()
        except WhistError as error:
            raise explained(who.server, error) from None
    _save(file_to_write(output, "keys.pem"), keys.to_text())
    click.echo(f"Keys: {', '.join(keys.by_id)}. Check these ids with the operator.", err=True)


def _save(file: Path, text: str) -> None:
    with click.open_file(str(file), "wb") as saving:
        saving.write(text.encode())


@click.command("verify")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=PATH)
@key_option
@receipt_option
@json_option
def verify_files(
    files: tuple[Path, ...],
    key_files: tuple[Path, ...],
    receipt_files: tuple[Path, ...],
    in_json: bool,
) -> None:
    """Check exported games, with no server. A folder stands for the .json files in it."""
    if not key_files:
        raise click.UsageError("--key is required; `whist key -o FILE` saves a server's keys")
    keys, receipts = load_keys(key_files), load_receipts(receipt_files)
    in_full = len(files) == 1 and not files[0].is_dir()
    unmatched, checked, failed, failure = {receipt.game_id for receipt in receipts}, 0, 0, ""
    for file in each_file(files):
        result = _check(file, keys, receipts)
        unmatched.discard(result["game_id"])
        checked += 1
        if not result["holds"]:
            failed, failure = failed + 1, failure or f"{file}: {result['failure']}"
        (print_json if in_json else _print_in_full if in_full else _print_briefly)(result)
    if failed:
        raise ProofError(failure if in_full else f"{failed} of {checked} failed, first {failure}")
    if unmatched:
        raise ProofError(f"a receipt is for game {min(unmatched)}, which is not among the files")
    if not checked:
        raise ProofError("there is no .json file to check")
    if not in_full and not in_json:
        click.echo(f"All {checked:,} hold. Check one alone to see what that proves.")


def _check(file: Path, keys: Keys, receipts: list[Receipt]) -> Record:
    result: Record = {"file": str(file), "game_id": None, "holds": False}
    try:
        proof = read_proof(file)
        result["game_id"] = proof.game.id
        verdict = verify(proof, keys)
        held = {
            r.seat: check_receipt(r, verdict, keys) for r in receipts if r.game_id == proof.game.id
        }
    except ProofError as error:
        return result | {"failure": str(error), "event": error.sequence}
    return result | {
        "holds": True,
        "voided": verdict.findings.voided,
        "annulled": verdict.annulled,
        "seats_with_randomness": sorted(verdict.findings.added_randomness),
        "late_seats": verdict.findings.late,
        "proved": list(proved(verdict, held)),
        "not_proved": list(not_proved(verdict, held)),
    }


def _print_in_full(result: Record) -> None:
    if result["holds"]:
        click.echo(f"Game {result['game_id']} holds.")
        for heading, key in (("Proved:", "proved"), ("Not proved:", "not_proved")):
            click.echo("\n  ".join([f"\n{heading}", *result[key]]))


def _print_briefly(result: Record) -> None:
    if not result["holds"]:
        click.echo(printable(f"FAILS  {result['file']}: {result['failure']}"))
        return
    notes = [note for note in ("voided", "annulled") if result[note]]
    notes += ["a seat was late with its randomness"] if result["late_seats"] else []
    notes += [] if result["seats_with_randomness"] else ["no seat added randomness"]
    click.echo(printable(f"holds  {result['file']}") + "".join(f"; {note}" for note in notes))
