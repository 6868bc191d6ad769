"""Pages of a list that is ordered by a falling number, so that new rows never shift a page."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, Protocol, Self

from whist_protocol.errors import Reason, WhistError

DEFAULT_PAGE_SIZE: Final = 20
MAX_PAGE_SIZE: Final = 50
_MAX_EDITION_NUMBERS: Final = 2
FIRST: Final = 2**63 - 1
"""Every row is below this, so it asks for the first page."""


class Paged(Protocol):
    page_size: int
    page_token: str


@dataclass(frozen=True, slots=True)
class Page:
    listing: str
    size: int
    below: int = FIRST
    edition: tuple[int, ...] = ()
    """For a list whose order changes: what it needs to keep the order of its first page."""

    @classmethod
    def parse(cls, listing: str, request: Paged) -> Self:
        """`listing` names the list, so that a token from one list is refused by another."""
        size, token = request.page_size, request.page_token
        if size < 0:
            raise WhistError.of(Reason.INVALID_VALUE, "page_size may not be negative")
        size = min(size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        if not token:
            return cls(listing, size)
        with suppress(ValueError):
            named, _, numbers = base64.urlsafe_b64decode(token).decode().rpartition(":")
            below, *edition = map(int, numbers.split(",", _MAX_EDITION_NUMBERS))
            if named == listing and all(0 <= number <= FIRST for number in (below, *edition)):
                return cls(listing, size, below, tuple(edition))
        raise WhistError.of(Reason.INVALID_PAGE_TOKEN, "page_token did not come from this list")

    @property
    def rows_to_fetch(self) -> int:
        return self.size + 1  # The extra one tells whether there is another page.

    def split(self, rows: Sequence[Any], key: str) -> tuple[Sequence[Any], str]:
        """This page's rows, and the next page's token."""
        if len(rows) <= self.size:
            return rows, ""
        numbers = ",".join(map(str, (rows[self.size - 1][key], *self.edition)))
        token = f"{self.listing}:{numbers}"
        return rows[: self.size], base64.urlsafe_b64encode(token.encode()).decode()
