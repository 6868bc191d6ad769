"""The variations that a room may choose."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Final, Self

MIN_SEATS: Final = 2
MAX_SEATS: Final = 7
MAX_STARTING_CARDS: Final = 13
MAX_CARDS_DEALT: Final = 51  # One card must be left to turn up.


class InvalidRulesError(ValueError):
    """These seats and house rules do not make a game."""


class DogsLife(StrEnum):
    FIRST = "first"
    EACH = "each"
    NONE = "none"


class Trumps(StrEnum):
    CALLED = "called"
    TURNED = "turned"


class FirstLead(StrEnum):
    ELDEST = "eldest"
    CALLER = "caller"


_CHOICES: Final[dict[str, dict[str, Any]]] = {
    "starting_cards": {str(size): size for size in range(1, MAX_STARTING_CARDS + 1)},
    "dogs_life": {choice.value: choice for choice in DogsLife},
    "break_trumps": {"false": False, "true": True},
    "trumps": {choice.value: choice for choice in Trumps},
    "first_lead": {choice.value: choice for choice in FirstLead},
}


@dataclass(frozen=True, slots=True)
class HouseRules:
    starting_cards: int = 7
    dogs_life: DogsLife = DogsLife.FIRST
    break_trumps: bool = False
    trumps: Trumps = Trumps.CALLED
    first_lead: FirstLead = FirstLead.ELDEST

    def __post_init__(self) -> None:
        # Untyped callers pass "each" for DogsLife.EACH, and typos: settle both here.
        for name, text in self.as_text().items():
            object.__setattr__(self, name, _read_choice(name, text))

    @classmethod
    def parse(cls, texts: Mapping[str, str]) -> Self:
        """Read rules such as `{"dogs_life": "each"}`. Those left out take their defaults."""
        return cls(**{name: _read_choice(name, text) for name, text in texts.items()})

    def as_text(self) -> dict[str, str]:
        return {field.name: str(getattr(self, field.name)).lower() for field in fields(self)}

    def check_seats(self, seats: int) -> None:
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise InvalidRulesError(f"a game has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}")
        if seats * self.starting_cards > MAX_CARDS_DEALT:
            raise InvalidRulesError(
                f"the pack is too small for {seats} hands of {self.starting_cards}: "
                f"with {seats} seats, starting_cards can be {MAX_CARDS_DEALT // seats} at most"
            )


def _read_choice(name: str, text: str) -> Any:
    choices = _CHOICES.get(name)
    if choices is None:
        raise InvalidRulesError(f"{name[:40]!r} is not a house rule; use {', '.join(_CHOICES)}")
    choice = choices.get(text.strip().lower())
    if choice is None:
        allowed = f"1 to {MAX_STARTING_CARDS}" if name == "starting_cards" else " or ".join(choices)
        raise InvalidRulesError(f"{name} must be {allowed}, not {text[:40]!r}")
    return choice
