"""Deadlines as people write them, and times as people are shown them."""

from datetime import UTC, datetime

from arena.errors import InputError
from arena.text import quoted


def deadline_in(given: object) -> datetime:
    """Return the moment that a text or a TOML value names. With no offset, it is local time."""
    text = str(given).strip()
    try:
        if ":" not in text:  # A bare date could mean its first moment or its last.
            raise ValueError
        written = datetime.fromisoformat(text.upper())
        return (written if written.tzinfo else _on_this_host(written, text)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise InputError(
            f"{quoted(text)} is not a date with a time. Write it as 2031-05-30T18:00, or with an "
            "offset as 2031-05-30T18:00+02:00."
        ) from None


def _on_this_host(clock: datetime, text: str) -> datetime:
    """Return the one moment at which the host's clocks show this time."""
    first, second = (
        datetime.fromtimestamp(clock.replace(fold=fold).timestamp(), UTC).astimezone()
        for fold in (0, 1)
    )
    if first == second:
        return first
    if first.replace(tzinfo=None) != clock:
        raise InputError(
            f"{quoted(text)} does not exist in this host's time zone, since the clocks go forward "
            "then. Choose another time, or add an offset."
        )
    raise InputError(
        f"{quoted(text)} comes twice in this host's time zone, since the clocks go back then. "
        f"Write {first.isoformat()} for the first, or {second.isoformat()} for the second."
    )


def time_in_words(moment: datetime | str, seconds: bool = True) -> str:
    """Return a moment in UTC, and in the host's zone too if its clocks show another time."""
    utc = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(UTC)
    words = f"{utc:%Y-%m-%d %H:%M}{f':{utc:%S}' * seconds} UTC"
    try:
        local = utc.astimezone()
    except (ValueError, OverflowError):  # It is at the end of the calendar.
        return words
    if not local.utcoffset():
        return words
    day = f"{local:%Y-%m-%d} " * (local.date() != utc.date())
    return f"{words} ({day}{local:%H:%M %Z})"
