"""The hand-ins in a download from Moodle, Canvas or GitHub, and whose each one is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from arena.archives import Member, is_archive, without_suffix
from arena.bots.intake import is_code
from arena.contest.class_import.download import Item
from arena.contest.class_import.mentions import Mentions
from arena.contest.class_import.students import Directory, Student
from arena.text import plain_letters, quoted

MAX_WRAPPERS = 8

_NAMED_STUDENTS = 6

_MOODLE_NAME = re.compile(
    r"(?P<name>.{0,255}?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)

_CANVAS_ENDING = re.compile(
    r"(?:(?:^|[_-])(?P<late>late))?(?:_(?P<user>\d{1,20})|(?:^|_)(?P<anonymous>anon_[a-z\d]{5}))"
    r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<page>(?:link|text)\.html))",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_NAME = 255

# From the eighth time, Canvas adds a UUID. A browser adds ` (1)` to a file that it saves again.
_ADDED_TO_NAME = re.compile(
    r"(?P<stem>.+?)(?:-[1-9]\d?|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}| ?\(\d{1,2}\))"
    r"(?P<ending>(?:\.[A-Za-z][A-Za-z\d]*)*(?:\.[A-Za-z\d]+)?)"
)

# GitHub adds the branch to the name of a repository's zip.
_BRANCH = re.compile(r"-(?:main|master)$")
# It adds a number to a name that is taken, but so do people to their logins.
_COPY = re.compile(r"(.+)-\d((?:\.\w+)*)")


class Files(NamedTuple):
    members: list[Member]
    notes: list[str]
    """Sentences that tell the team of any choice that was made among its files."""


class HandIn(NamedTuple):
    """The files that one student or group sent."""

    label: str
    """What the download calls it, which may be a student's name."""
    files: Callable[[], Files]
    """A function that gives its files, under the names that their author gave them."""
    senders: set[Student]
    """Everyone from whom it may have come."""
    doubt: str = ""
    """Why it is given to none of the senders, if that is so."""
    is_late: bool = False

    @property
    def team_key(self) -> str | None:
        """Return the key of its team, or None unless there is exactly one that it can be from."""
        keys = {student.team_key for student in self.senders}
        return keys.pop() if len(keys) == 1 and not self.doubt else None


class _Level(NamedTuple):
    """One folder of the download, read as if it held the class."""

    hand_ins: list[HandIn]
    fit: tuple[int, int, int]
    wrapper: Item | None
    """Its only folder, which may hold the class instead."""


def hand_ins_in(items: Sequence[Item], students: Sequence[Student]) -> list[HandIn]:
    """Return the hand-ins at the top, or in the wrapper folder that fits the roster best."""
    directory = Directory(students)
    best = level = _read(items, directory)
    beside: list[HandIn] = []
    found = best.hand_ins
    with suppress(PermissionError):  # It is then reported as a hand-in.
        for _ in range(MAX_WRAPPERS):
            if level.wrapper is None:
                break
            beside += [each for each in level.hand_ins if each.label != level.wrapper.name]
            level = _read(level.wrapper.children(), directory)
            if level.fit > best.fit:
                best, found = level, level.hand_ins + beside
    return found


def why_unmatched(hand_in: HandIn) -> str:
    if not hand_in.senders:
        return "nobody on the roster fits it"
    # One row stands for each team, so that a large team does not hide the others.
    by_team = {each.team_key: each for each in sorted(hand_in.senders, reverse=True)}
    students = sorted(by_team.values())
    names = [f"{quoted(each.shown or each.team)} on line {each.line}" for each in students]
    listed = " or ".join(names[:_NAMED_STUDENTS] + ["others"] * (len(names) > _NAMED_STUDENTS))
    return f"it may be from {listed}" + (f": {hand_in.doubt}" if hand_in.doubt else "")


def _read(items: Sequence[Item], directory: Directory) -> _Level:
    from_moodle, others = _moodle_hand_ins(items, directory)
    from_canvas, others = _canvas_hand_ins(others, directory)
    hand_ins = [*from_moodle, *from_canvas, *_repository_hand_ins(others, directory)]
    matched = sum(bool(each.senders) for each in hand_ins)
    folders = [item for item in others if item.is_folder]
    fit = (matched, len(from_moodle) + len(from_canvas), 0 if matched else len(folders))
    is_wrapped = len(folders) == 1 and not from_moodle and not from_canvas
    return _Level(hand_ins, fit, folders[0] if is_wrapped else None)


# Moodle names a folder or a file `First Last_71_assignsubmission_file_`. The number is a group's,
# or one that Moodle draws for each student in each assignment.


def _moodle_hand_ins(
    items: Sequence[Item], directory: Directory
) -> tuple[list[HandIn], list[Item]]:
    """Return the hand-ins among these items, and the items that Moodle did not name."""
    by_sender, others = defaultdict(list), []
    for item in items:
        if found := _MOODLE_NAME.fullmatch(item.name):
            sender = found["name"], found["number"] or ""
            by_sender[sender].append(item._replace(name=found["file"] or ""))
        else:
            others.append(item)
    hand_ins = [
        HandIn(
            f"{name}_{number}".rstrip("_"),
            partial(_moodle_files, own),
            _moodle_senders(name, number, directory),
        )
        for (name, number), own in by_sender.items()
    ]
    return hand_ins, others


def _moodle_files(items: Sequence[Item]) -> Files:
    members = [
        member if item.is_folder else member._replace(parts=(item.name or "file",))
        for item in items
        for member in item.members()
    ]
    return Files(members, [])


def _moodle_senders(name: str, number: str, directory: Directory) -> set[Student]:
    # Under blind marking the name is `Participant`, in the teacher's language.
    senders = directory.called(name) or directory.with_identifier(name + number)
    if not senders:  # Older Moodles write `Group-First Last`, and either half may hold a dash.
        for dash in re.finditer("-", name):
            group = directory.in_team(name[: dash.start()])
            named = directory.named(name[dash.end() :])
            senders = senders | ((group & named) or (group | named))
    numbered = {each for each in senders if re.findall(r"\d+$", each.identifier) == [number]}
    return numbered or senders


# Canvas names a file `lastfirst_LATE_USER_UPLOAD_name-1.py`. It adds the `-1` to the name of a file
# that was sent before.


class _CanvasReading(NamedTuple):
    name: str
    """A student's or a group's."""
    user: str
    is_late: bool
    upload: int
    item: Item


def _canvas_hand_ins(
    items: Sequence[Item], directory: Directory
) -> tuple[list[HandIn], list[Item]]:
    """Return the hand-ins among these items, and the items that Canvas did not name."""
    by_sender, others = defaultdict(list), []
    for item in items:
        if best := max(_canvas_readings(item), key=partial(_canvas_fit, directory), default=None):
            by_sender[best.name, best.user].append(best)
        else:
            others.append(item)
    # A roster's ids may be the school's own, and then it means nothing that one differs.
    agree = any(directory.called(name) & directory.with_id(user) for name, user in by_sender)
    return [_canvas_hand_in(files, directory, agree) for files in by_sender.values()], others


def _canvas_readings(item: Item) -> Iterator[_CanvasReading]:
    """Yield each way to read a file's name: `team_1_1001_501_bot.py` has two."""
    at = 0
    while (found := _CANVAS_ENDING.search(item.name, at)) and found.start() <= _LONGEST_NAME:
        user = "user" if found["user"] else "anonymous"
        file = item._replace(name=found["file"] or found["page"])
        name, upload = item.name[: found.start()], int(found["upload"] or 0)
        yield _CanvasReading(name, found[user], bool(found["late"]), upload, file)
        at = found.end(user)


def _canvas_fit(directory: Directory, reading: _CanvasReading) -> tuple[int, bool, bool]:
    called, numbered = directory.called(reading.name), directory.with_id(reading.user)
    return len(reading.name) if called else 0, bool(numbered), reading.is_late


def _canvas_hand_in(
    files: Sequence[_CanvasReading], directory: Directory, ids_agree: bool
) -> HandIn:
    name, user, *_ = files[0]
    called, numbered = directory.called(name), directory.with_id(user)
    senders, doubt = (called & numbered) or (called | numbered), ""
    named = directory.named(name)
    if ids_agree and named and not numbered and all(student.id for student in named):
        doubt = "its name fits, but not its id"
    in_order = [file.item for file in sorted(files, key=lambda file: file.upload)]
    is_late = any(file.is_late for file in files)
    label = f"{name}_{user}".lstrip("_")
    return HandIn(label, partial(_with_first_names, in_order), senders, doubt, is_late)


def _with_first_names(items: Sequence[Item]) -> Files:
    """Return one student's files under the names that their code expects.

    The items are in the order of their upload, and the last one of a name is kept.
    """
    members, files = [], []
    for item in items:
        if item.is_folder:  # The teacher has unpacked an archive.
            members += [each._replace(parts=(item.name, *each.parts)) for each in item.members()]
        else:
            files += [each._replace(parts=(item.name,)) for each in item.members()]
    mentions = Mentions(files)
    alike = defaultdict(list)
    for file in files:
        alike[_first_name(file, mentions)].append(file)
    notes = []
    for name, (*earlier, last) in alike.items():
        is_needed = is_code(name) or is_archive(name) or mentions.refer_to(name, last)
        if not is_needed and any(file.parts != last.parts for file in earlier):
            members += {file.parts: file for file in (*earlier, last)}.values()  # A series of data.
            continue
        members.append(last._replace(parts=(name,)))
        if earlier:
            notes.append(
                f"{quoted(name)} came {len(earlier) + 1} times. The one uploaded last is used, "
                f"{quoted(last.parts[0])}."
            )
        elif last.parts != (name,):
            notes.append(f"{quoted(last.parts[0])} is {quoted(name)} again.")
    return Files(members, notes)


def _first_name(file: Member, mentions: Mentions) -> str:
    name = file.parts[0]
    while len(name) <= _LONGEST_NAME and (added := _ADDED_TO_NAME.fullmatch(name)):
        stem, ending = added["stem"], added["ending"]
        # The number is the author's if their code has it, or counts as in f"layer-{n}.npy".
        own = [name.removesuffix(ending), *([] if _ADDED_TO_NAME.fullmatch(stem) else [f"{stem}-"])]
        if not stem.strip(".") or (
            "(" not in name[len(stem) :] and any(mentions.refer_to(each, file) for each in own)
        ):
            break
        name = stem + ending
    return name


# Any other folder or file is named after its sender, as in GitHub's `assignment-login`.


def _repository_hand_ins(items: Sequence[Item], directory: Directory) -> list[HandIn]:
    """Return a hand-in for each item.

    `cup-jo-ann` may be `ann`'s or `jo-ann`'s. The other items show what the prefix is.
    """
    readings = [_senders_by_prefix(item, directory) for item in items]
    uses = Counter(prefix for reading in readings for prefix in reading)
    hand_ins = []
    for item, reading in zip(items, readings, strict=True):
        likely = {prefix for prefix in reading if not _is_too_long(prefix, reading, uses)}
        most = max((uses[prefix] for prefix in likely), default=0)
        prefixes = {""} if "" in reading else {each for each in likely if uses[each] == most}
        doubt = ""
        if reading and not prefixes:
            doubt = f"only the end of its name fits, after {quoted(min(reading))}"
        senders = {student for prefix in prefixes or reading for student in reading[prefix]}
        if not reading and (copy := _COPY.fullmatch(item.name)):
            first = _senders_by_prefix(item._replace(name=copy[1] + copy[2]), directory)
            senders, doubt = set().union(*first.values()), "a number follows the part that fits"
        hand_ins.append(HandIn(item.name, partial(_own_files, item), senders, doubt))
    return hand_ins


def _own_files(item: Item) -> Files:
    return Files(list(item.members()), [])


def _senders_by_prefix(item: Item, directory: Directory) -> dict[str, set[Student]]:
    stem = plain_letters(item.name if item.is_folder else without_suffix(item.name))
    senders = {}
    for name in (stem, _BRANCH.sub("", stem)) if len(stem) <= _LONGEST_NAME else ():
        for word in re.finditer(r"[^\W_]+", name):
            rest = name[word.start() :]
            if (
                found := directory.with_login(rest)
                | directory.called(rest)
                | directory.with_id(rest)
            ):
                senders[name[: word.start()]] = found
        if senders:
            break
    return senders


def _is_too_long(prefix: str, own: dict[str, set[Student]], uses: Counter[str]) -> bool:
    """Return whether other items, and no fewer of them, have only the start of this prefix."""
    shorter = (prefix[:length] for length in range(len(prefix)))
    return any(uses[start] - (start in own) >= uses[prefix] + (not start) for start in shorter)
