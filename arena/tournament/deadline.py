"""Deadlines, as people write them and as the terminal shows them."""

from datetime import UTC, datetime

from arena.errors import InputError
from arena.text import quoted


def deadline_in(given: object) -> datetime:
    """Return the moment that a text or a TOML value names. With no offset, it is local time."""
    text = str(given).strip()
    try:
        if ":" not in text:  # A bare date could mean its first moment or its last.
            raise ValueError
        return datetime.fromisoformat(text.upper()).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(
            f"{quoted(text)} is not a date with a time. Write it as 2031-05-30T18:00, or with an "
            "offset as 2031-05-30T18:00+02:00."
        ) from None


def in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
