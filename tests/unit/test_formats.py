"""What a format signs is frozen, however the rules grow."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.forgery import KEYS, played, sealed
from tests.support.processes import run, whist
from whist_audit import ProofError, verify
from whist_protocol import formats

ROOT = Path(__file__).parents[2]
VECTORS = ROOT / "docs" / "vectors"


async def test_released_proofs_hold_once_there_is_a_sixth_house_rule(tmp_path):
    rules = shutil.copytree(ROOT / "libs/rules/whist_rules", tmp_path / "whist_rules")
    source = (file := rules / "house_rules.py").read_text()
    for line, added in [
        ("    first_lead: FirstLead = FirstLead.ELDEST\n", "    jokers: bool = False\n"),
        (
            '    "break_trumps": {"false": False, "true": True},\n',
            '    "jokers": {"false": False},\n',
        ),
    ]:
        source = source.replace(line, line + added)
    file.write_text(source)
    show = "import whist_rules; print(whist_rules.HouseRules().as_text())"
    assert "jokers" in (await run(sys.executable, "-c", show, PYTHONPATH=tmp_path)).out
    proofs = VECTORS / "honest.json", VECTORS / "eventful.json"
    outcome = await whist("verify", *proofs, "--key", VECTORS / "key.pem", PYTHONPATH=tmp_path)
    assert "All 2 hold" in outcome.out, outcome.err


def test_a_format_can_be_read_before_it_is_written(monkeypatch):
    with monkeypatch.context() as next_release:
        next_release.setitem(formats.READ_FORMATS, 2, lambda opened: opened.game_id.encode())
        assert played(seed=1)[0].game_opened.format_version == 1
        next_release.setattr("whist_table.game.recording.WRITTEN_FORMAT", 2)
        proof = sealed(played(seed=1))
        assert verify(proof, KEYS).opened.format_version == 2
    with pytest.raises(ProofError, match="newer version"):
        verify(proof, KEYS)
