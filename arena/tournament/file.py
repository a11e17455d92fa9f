"""The tournament file, which docs/tournaments.md describes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from arena.bots.bot_ref import BotRef
from arena.bundled import bundled_tournaments
from arena.engine.options import house_rules_of
from arena.engine.scale import scale_of
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.packages import PackageRules
from arena.records.settings import ROUND_ROBIN, Limits, Settings
from arena.text import fold, one_of, printable, quoted, suggestion
from arena.toml_file import MAX_BYTES, Section
from arena.tournament.deadline import deadline_in
from arena.tournament.formats import NAMED
from arena.tournament.formats.settle import SHORTER_FOR_SETTLING
from arena.tournament.marks import KEYS as MARKS_KEYS
from arena.tournament.marks import Marks, marks_in
from arena.tournament.schedule import MAX_OPEN_ROUNDS, MAX_ROUNDS
from arena.tournament.variants import MAX_BOTS, bots_under

OPEN = "open"
NO_FILE = f"/{OPEN}"
"""The location of the tournament that `run` plays when it is given none."""
MAX_BOARDS = 100_000
MAX_PACKAGES_MB = 64 * 1024
USUAL_MARGIN = 0.01
USUAL_LADDER_MARGIN = 0.05

_KEYS = (
    *("games", "bots", "rounds", "boards", "seed", "limits", "rules"),
    *("format", "rate_by", "settle", "margin", "baselines", "packages", "seeding", "top"),
    *("deadline", "bots_per_owner", "ladder_margin", "marks"),
)
# The keys that only some formats take.
_EXAMPLES = {
    "rounds": "3",
    "settle": "1",
    "margin": "0.02",
    "baselines": '["random", "heuristic"]',
    "seeding": '"final"',
    "top": "8",
}
_LIMITS = Limits.__struct_fields__
_PACKAGES = PackageRules.__struct_fields__
_PACKAGE_NAME = r"(?a)(@[\w.-]+/)?\w[\w.-]*"
_PLACES = {
    **dict.fromkeys(_KEYS, "at the top, above any [section] line"),
    **dict.fromkeys(_LIMITS, "under a [limits] line"),
    **dict.fromkeys(_PACKAGES, "under a [packages] line"),
    **dict.fromkeys(MARKS_KEYS, "under a [marks] line"),
    "for": "on the command line, as an option of `arena run`",
}


class TournamentFile(NamedTuple):
    name: str
    label: str
    """What messages call the file."""
    path: Path
    settings: Settings
    bots: list[BotRef] | None
    """None stands for every submitted bot."""
    also: tuple[BotRef, ...] = ()
    names_games: bool = False
    baselines: Sequence[BotRef] = ()
    unsized: tuple[str, ...] = ()
    """The games for which the file gives no count of boards."""
    deadline: datetime | None = None
    bots_per_owner: int = 1
    ladder_margin: float = USUAL_LADDER_MARGIN
    variants: tuple[BotRef, ...] = ()
    """The tables among `bots` and `baselines`."""
    gives_start_seconds: bool = False
    marks: Marks | None = None

    @property
    def location(self) -> str:
        return printable(str(self.path.resolve()))


def find_tournament(given: str | None) -> TournamentFile:
    """Return the tournament at a path or with a bundled name, or else the tournament `open`."""
    if given is not None:
        for path in (Path(given), Path(f"{given}.toml")):
            if path.is_file():
                return read_tournament(path)
    if given is None or fold(given) == OPEN:
        default = _parse(b"", OPEN, f"the tournament {OPEN}", Path(NO_FILE))
        return default._replace(also=(BotRef("random"), BotRef("heuristic")))
    bundled = bundled_tournaments()
    if path_of_bundled := {fold(name): path for name, path in bundled.items()}.get(fold(given)):
        return read_tournament(path_of_bundled)
    known = [*bundled, OPEN, *sorted(path.name for path in Path().glob("*.toml"))]
    raise InputError(f"there is no tournament file {quoted(given)}. {suggestion(given, known)}")


def read_tournament(path: Path) -> TournamentFile:
    label = printable(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror}.") from None
    return _parse(content, printable(unicodedata.normalize("NFC", path.stem)), label, path)


def _parse(content: bytes, name: str, label: str, path: Path) -> TournamentFile:
    top = Section.parse(content, _KEYS, label, _places_of_games_and_options() | _PLACES)
    its_format = _format(top)
    named = top.choices("games", GAMES, "game")
    games, settle, rate_by = named or DEFAULT_GAMES, _settle(top), _rate_by(top)
    has_seed = top.get("seed") is not None
    most_rounds = MAX_OPEN_ROUNDS if settle else MAX_ROUNDS
    rules, boards, usual = _house_rules(top, games), _boards(top), {}
    for game in map(GAMES.__getitem__, games):
        count = game.default_boards / (SHORTER_FOR_SETTLING if settle else 1)
        has_rules = bool(top.section("rules", GAMES).table(game.name))
        if rate_by == "points" and game.options_for_points and not has_rules:
            rules[game.name] = house_rules_of(game, game.options_for_points)
            # A match keeps its usual length.
            count *= scale_of(game).decisions
            count /= scale_of(game.with_house_rules(rules[game.name])).decisions
        usual[game.name] = max(round(count), 1)
    settings = Settings(
        games=games,
        rounds=top.whole_number("rounds", most_rounds if settle else 1, 1, most_rounds),
        boards={game: boards.get(game, usual[game]) for game in games},
        seed=top.whole_number("seed", 0, -(2**63), 2**63 - 1) if has_seed else None,
        limits=_limits(top.section("limits", _LIMITS)),
        rules={game: rules[game] for game in games if game in rules},
        rate_by=rate_by,
        format=its_format,
        seeding=_seeding(top),
        top=_top(top),
        settle=settle,
        margin=_margin(top, settle),
        packages=_packages(top.section("packages", _PACKAGES)),
    )
    bots, variants = bots_under("bots", top, path.parent)
    has_none = top.get("baselines") == []
    baselines, tables = (None, []) if has_none else bots_under("baselines", top, path.parent)
    baselines = [*(baselines or ()), *(BotRef(each.variant_name, path.parent) for each in tables)]
    return TournamentFile(
        *(name, label, path, settings, bots),
        variants=(*variants, *tables),
        names_games=named is not None,
        baselines=tuple(baselines),
        marks=marks_in(top, baselines),
        gives_start_seconds=top.section("limits", _LIMITS).get("start_seconds") is not None,
        unsized=tuple(game for game in games if game not in boards),
        deadline=_deadline(top),
        bots_per_owner=top.whole_number("bots_per_owner", 1, 1, MAX_BOTS),
        ladder_margin=top.number("ladder_margin", USUAL_LADDER_MARGIN, 0.01, 0.25, "0.05"),
    )


def _deadline(top: Section) -> datetime | None:
    with top.about("deadline"):
        return None if (given := top.get("deadline")) is None else deadline_in(given)


def _format(top: Section) -> str:
    given = top.text("format")
    with top.about("format"):
        name = ROUND_ROBIN if given is None else one_of(given, NAMED, "format")
    for key, example in _EXAMPLES.items():
        if top.get(key) not in (None, []) and key not in NAMED[name].keys:
            other = next(each for each in NAMED if key in NAMED[each].keys)
            with top.about(key):
                raise InputError(
                    f"a {name} has no use for this key. Remove it, or change the format. For "
                    f'example:\n  format = "{other}"\n  {key} = {example}'
                )
    return name


def _seeding(top: Section) -> str:
    if (given := top.text("seeding")) is not None and not given.strip():
        top.refuse("seeding", "the name of a tournament that has been run", _EXAMPLES["seeding"])
    return printable((given or "").strip())


def _top(top: Section) -> int:
    if top.get("top") is None:
        return 0
    if top.get("seeding") is None:
        with top.about("top"):
            raise InputError('it has no effect without `seeding`. Add, say, `seeding = "final"`.')
    return top.whole_number("top", 0, 2, MAX_BOTS, example=_EXAMPLES["top"])


def _rate_by(top: Section) -> Literal["score", "points"]:
    given = top.text("rate_by")
    with top.about("rate_by"):
        word = "score" if given is None else one_of(given, ("score", "points"), "measure")
    return "points" if word == "points" else "score"


def _settle(top: Section) -> int:
    if top.get("settle") is None:
        return 0
    return top.whole_number("settle", 0, 1, MAX_BOTS, example="3")


def _margin(top: Section, settle: int) -> float | None:
    if settle:
        return top.number("margin", USUAL_MARGIN, 0.001, 0.25, example=f"{USUAL_MARGIN:g}")
    if top.get("margin") is not None:
        with top.about("margin"):
            raise InputError("it has no effect without `settle`. Add, say, `settle = 3`.")
    return None


def _places_of_games_and_options() -> dict[str, str]:
    tables = defaultdict(list)
    for game in GAMES.values():
        for option in game.options:
            tables[fold(option)].append(f"[rules.{game.name}]")
    return {
        **{fold(game): f"in `boards` or `rules`, as in [rules.{game}]" for game in GAMES},
        **{option: f"under a {' or '.join(lines)} line" for option, lines in tables.items()},
    }


def _boards(top: Section) -> dict[str, int]:
    """Return the counts that the file gives."""
    if not isinstance(top.get("boards"), dict | None):
        return dict.fromkeys(GAMES, top.whole_number("boards", 0, 1, MAX_BOARDS))
    each = top.section("boards", GAMES)
    given = (game for game in GAMES if each.get(game) is not None)
    return {game: each.whole_number(game, 0, 1, MAX_BOARDS) for game in given}


def _house_rules(top: Section, games: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    by_game, rules = top.section("rules", GAMES), {}
    for name, game in GAMES.items():
        given = by_game.table(name)
        if any(fold(key) in _PLACES for key in given):
            by_game.section(name, game.options)  # This says where a misplaced key belongs.
        with by_game.about(name):
            rules[name] = house_rules_of(game, given)
    return {game: rules[game] for game in games if rules[game]}


def _packages(section: Section) -> PackageRules:
    max_mb = section.whole_number("max_mb", PackageRules().max_mb, 1, MAX_PACKAGES_MB)
    given = section.get("allow")
    names = [] if given == [] else section.texts("allow") or ["any"]
    words = [fold(name) for name in names]
    if words == ["any"]:
        return PackageRules(None, max_mb)
    if words == ["none"]:
        return PackageRules((), max_mb)
    are_names = all(re.fullmatch(_PACKAGE_NAME, name.strip()) for name in names)
    if not are_names or isinstance(given, str):  # "all" must not pass for a package's name.
        expected = '"any", "none" or a list of names with no versions'
        section.refuse("allow", expected, '["numpy", "scikit-learn"]')
    return PackageRules(tuple(sorted({name.strip().lower() for name in names})), max_mb)


def _limits(section: Section) -> Limits:
    usual = Limits()
    move_seconds = section.number("move_seconds", usual.move_seconds, 0.001, 3600)
    if section.get("average_seconds") is not None:
        example = f"{min(0.02, move_seconds):g}"
        average = section.number("average_seconds", 0, 0.001, 3600, example)
        if average > move_seconds:
            section.refuse("average_seconds", f"at most `move_seconds`, {move_seconds:g}", example)
        usual = Limits(average_seconds=average)
    return replace(
        usual,
        move_seconds=move_seconds,
        start_seconds=section.number("start_seconds", usual.start_seconds, 0.01, 3600),
        memory_mb=section.whole_number("memory_mb", usual.memory_mb, 16, 1024 * 1024),
    )
