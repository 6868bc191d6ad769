"""No name that a release made public has gone, or changed in a way that breaks its callers."""

import shutil
import sys
from pathlib import Path

import griffe

from tests.releases.installed import TODAY
from tests.support.processes import run

EXPORTING = ("whist_client", "whist_audit", "whist_rules")
HANDED_OUT = (
    "whist_client.admin.Admin",  # As `client.admin`.
    "whist_client.audit.Auditor",  # As `client.auditor`.
    "whist_audit.referee.Findings",  # As `verdict.findings`.
    "whist_ledger.tables.Tables",  # To a projection.
    "whist_ledger.batch.Game",
)


def python_api(source):
    """The public names as one module, since the modules that hold them are free to move."""
    loader = griffe.GriffeLoader(search_paths=[*source.glob("libs/*"), *source.glob("services/*")])
    for package in (*EXPORTING, "whist_protocol", "whist_ledger"):
        loader.load(package, try_relative_path=False)
    modules = loader.modules_collection
    exported = [f"{package}.{name}" for package in EXPORTING for name in modules[package].exports]
    api = griffe.Module("api", filepath=source)
    for path in (*exported, *HANDED_OUT):
        alias = griffe.Alias(path.replace(".", "__"), modules[path], parent=api)
        alias.public, api.members[alias.name] = True, alias
    return api


def python_breaks(old, new):
    found = griffe.find_breaking_changes(python_api(old), python_api(new))
    # To griffe, the expression that `__init__` gives an attribute is that attribute's value.
    return [
        each.explain(griffe.ExplanationStyle.MARKDOWN)
        for each in found
        if each.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE
        or each.obj.labels != {"instance-attribute"}
    ]


async def proto_breaks(old, new):
    buf = Path(sys.executable).with_name("buf")
    outcome = await run(buf, "breaking", new / "protos", "--against", old / "protos")
    assert bool(outcome.code) == bool(outcome.out), outcome.err
    return outcome.out.splitlines()


def test_the_python_names_hold(release):
    assert python_breaks(release.source, TODAY.source) == []


async def test_the_protos_hold(release):
    assert await proto_breaks(release.source, TODAY.source) == []


async def test_the_commands_flags_and_settings_hold(release):
    old, new = [await each.program("flags_and_settings.py") for each in (release, TODAY)]
    assert "whist audit --checkpoint VALUE" in old
    assert set(old.splitlines()) - set(new.splitlines()) == set()


async def test_the_guards_catch_a_break(release, tmp_path):
    broken = shutil.copytree(release.source, tmp_path / "broken")
    for file, before, after in [
        ("libs/rules/whist_rules/__init__.py", '    "advance",\n', ""),
        ("libs/client/whist_client/rooms.py", "def say(self, room_id", "def say(self, room"),
        ("libs/client/whist_client/admin.py", "def unban(", "def pardon("),
        ("protos/whist/v1/lobby.proto", "  bool rated = 16;\n", ""),
    ]:
        (broken / file).write_text((broken / file).read_text().replace(before, after))
    found = " ".join(python_breaks(release.source, broken))
    assert [name for name in ("advance", "say(room_id)", "unban") if name not in found] == []
    assert '"rated"' in " ".join(await proto_breaks(release.source, broken))
