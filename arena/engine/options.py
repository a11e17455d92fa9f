"""House rules: checking those that a user gives against a game's options, and spelling them."""

from collections.abc import Mapping
from typing import Any

from arena.engine.game import Game, Option, Options
from arena.errors import InputError
from arena.text import fold, one_of, quoted, suggestion


def house_rules_of(game: Game, given: Mapping[str, object]) -> dict[str, Any]:
    """Return the given options that differ from their defaults, or refuse one by its key."""
    values: dict[str, Any] = {}
    for spelling, value in given.items():
        if not game.options:
            raise InputError(f"{game.name} has no options, so leave out {quoted(spelling)}.")
        key = one_of(spelling, game.options, "option")
        if key in values:
            raise InputError(f"{key} is given twice. Keep one.")
        values[key] = _allowed(key, game.options[key], value)
    for key in values:
        if (other := game.options[key].replaces) in values:
            raise InputError(f"{key} takes the place of {other}. Give only one of them.")
    return {
        key: values[key]
        for key, option in game.options.items()
        if values.get(key, option.default) != option.default
    }


def spelled(value: object) -> str:
    """Return an option's value as it is written in a tournament file."""
    if isinstance(value, bool):
        return str(value).lower()
    return "unset" if value is None else f'"{value}"' if isinstance(value, str) else str(value)


def choices_of(option: Option) -> str:
    """Return the values that an option allows, in words."""
    values = option.values
    if isinstance(values, range):
        step = f" in steps of {values.step:,}" if values.step > 1 else ""
        return f"a whole number from {values[0]:,} to {values[-1]:,}{step}"
    return " or ".join(map(spelled, values))


def spelled_rules(house_rules: Options) -> list[str]:
    """Return each house rule as a tournament file has it, such as `deals = 8`."""
    return [f"{key} = {spelled(value)}" for key, value in house_rules.items()]


def _allowed(key: str, option: Option, value: object) -> object:
    values: Any = option.values
    kind = type(values[0])
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if kind is str and isinstance(value, str):
        value = next((word for word in values if fold(word) == fold(value)), value)
    if type(value) is kind and value in values:
        return value
    raise InputError(f"{key} must be {choices_of(option)}.{_nearest(option, value)}")


def _nearest(option: Option, value: object) -> str:
    values: Any = option.values
    if type(values[0]) is not int:
        words = [str(each).lower() if isinstance(each, bool) else each for each in values]
        hint = suggestion(value, words) if isinstance(value, str) else ""
        if isinstance(values[0], bool) and isinstance(value, str):
            return " Write it with no quotes."
        return f" {hint}" if hint.endswith("?") else ""
    if isinstance(value, str) and (digits := value.strip().replace(",", "")).isdecimal():
        value = int(digits[:20])
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        return ""
    value = min(max(value, values[0]), values[-1])
    if isinstance(values, range):
        return f" The nearest is {values[round((value - values[0]) / values.step)]}."
    return f" The nearest is {min(values, key=lambda each: abs(each - value))}."
