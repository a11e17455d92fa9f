"""The hand-ins in a download, wherever they lie in it, and whose each one is."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.archives import Member, is_archive
from arena.bots.intake import is_code
from arena.contest.class_import import gradescope
from arena.contest.class_import.class_list import ClassList
from arena.contest.class_import.download import Item
from arena.contest.class_import.labels import Labelled, When, labelled, when_in
from arena.contest.class_import.mentions import Mentions
from arena.contest.class_import.resent_files import with_first_names
from arena.contest.class_import.senders import ONLY_A_PART, OTHER_ID, TEAM_WORDS, Directory, Senders
from arena.contest.class_import.students import letters_of, words_of
from arena.errors import InputError
from arena.text import listed

MAX_DEPTH = 8

_LAB = re.compile(
    r"(lab|labor|practical|praktikum|section|seminar|tutor\w*|ubung\w*|td|tp)\d*"
    r"|(mon|tues|wednes|thurs|fri)day|(mon|diens|donners|frei)tag|mittwoch"
    r"|(lun|mar|mercre|jeu|vendre)di"
)
_TEACHERS_FOLDER = "Feedback Attachment(s)"  # Sakai has it beside the student's own files.
_INDEX = re.compile(r".*\.(html?|csv|xlsx?|ods|txt|md|log|xml|json|ya?ml)", re.I | re.S)


class HandIn(NamedTuple):
    """The files that one student or group sent at one time."""

    parts: Sequence[Labelled]
    senders: Senders
    when: When = ()
    is_joint: bool = False
    """Whether the download says that its students sent it together."""

    @property
    def label(self) -> str:
        """Return what the download calls it, which may be a student's name."""
        return self.parts[0].title

    @property
    def is_late(self) -> bool:
        return any(part.is_late for part in self.parts)

    @property
    def is_of_an_unknown_group(self) -> bool:
        """Return whether Canvas gave it a student's id, and a name that is not like theirs."""
        name = letters_of(self.label.rpartition("_")[0])
        names = [spelling for student in self.senders.students for spelling in student.spellings]
        is_named = self.parts[0].layout == "canvas" and name and names and not self.senders.groups
        return bool(is_named) and not difflib.get_close_matches(name, names)

    def is_before(self, other: "HandIn") -> bool:
        """Compare two dates, or two of one sender's attempts."""
        is_comparable = len(self.when) > 1 or self.senders.students == other.senders.students
        return is_comparable and len(self.when) == len(other.when) and self.when < other.when

    def files(self) -> tuple[list[Member], list[str]]:
        """Return its files under their author's names, and notes on any choice among them."""
        members = []
        for part in self.parts:
            for member in part.item.members():
                below = member.parts if part.item.is_folder else ()
                if below[:1] != (_TEACHERS_FOLDER,):
                    members.append(member._replace(parts=(*filter(None, [part.file]), *below)))
        if self.parts[0].layout == "canvas":
            return with_first_names(members)
        if self.parts[0].layout == "plain" and not self.parts[0].item.is_folder:
            mentions = Mentions(members)  # The author may have put their own name on each.
            if any(
                mentions.refer_to(part.item.name.rpartition(".")[0], member)
                or mentions.refer_to(part.item.name, member)
                for part, member in zip(self.parts, members, strict=True)
            ):
                return [member for part in self.parts for member in part.item.members()], []
        return members, []


def hand_ins_in(items: Sequence[Item], class_list: ClassList) -> list[HandIn]:
    """Return the hand-ins, or refuse a download in which none fits anybody."""
    found = _search(items, Directory(class_list.students), MAX_DEPTH, is_wrapper=True)
    if any(each.senders.students for each in found):
        return found
    examples = listed([each.label for each in found[:3]] or [item.name for item in items[:3]])
    layouts = {each.parts[0].layout for each in found} & {"moodle", "canvas"}
    has_names = not class_list.columns.keys().isdisjoint(("name", "first", "last"))
    if not layouts:
        raise InputError(
            "its layout is unknown: no path holds a student's or a team's name, login or id. It "
            f"has {examples}. Name each hand-in's folder or file after its sender."
        )
    has_groups = not class_list.columns.keys().isdisjoint(("team", "groups"))
    lack, cure = "", ""
    if not (has_names and has_groups):
        missing = "team" if has_names else "name"
        lack = f" The roster has no column for the {missing}."
        cure = f"{missing}=HEADING"
    raise InputError(
        f"it is from {layouts.pop().title()}, and nobody on the roster fits its hand-ins, such as "
        f"{examples}. Is it the right class's roster?{lack}",
        hint=f"If that column has another heading, add --column {cure}. " * bool(cure)
        + "Teams need a roster with their groups, and Moodle's blind marking needs its worksheet.",
    )


def is_called_a_lab(group: str) -> bool:
    return any(map(_LAB.fullmatch, words_of(group)))


def is_called_a_team(group: str) -> bool:
    return not TEAM_WORDS.isdisjoint(word.rstrip("0123456789") for word in words_of(group))


def are_copies(hand_ins: Iterable[HandIn]) -> bool:
    """Return whether their files have the same names and sizes."""
    try:
        return len({frozenset((m.parts, m.size) for m in h.files()[0]) for h in hand_ins}) == 1
    except (OSError, InputError):  # Its team's report says why.
        return False


def _search(
    items: Sequence[Item], directory: Directory, depth: int, is_wrapper: bool
) -> list[HandIn]:
    """Return the hand-ins in a folder, and in those of its folders that hold several."""
    if index := next((i for i in items if i.name == gradescope.INDEX and not i.is_folder), None):
        return list(_from_gradescope(items, index, directory))
    level = _side_by_side(items, directory)
    matched = [each for each in level if each.senders.students]
    if not (matched or is_wrapper) and any(not i.is_folder and is_code(i.name) for i in items):
        return level  # It is a stranger's project.
    folders = [each for each in level if each.parts[0].item.is_folder]
    starts = set(map(_start_of, (each for each in matched if each.senders.names_a_student)))
    found = []
    for hand_in in level:
        part, senders = hand_in.parts[0], hand_in.senders
        try:
            children = part.item.children() if len(hand_in.parts) == 1 else []
        except PermissionError:  # Its team's report says so.
            children = []
        is_alone = len(folders) == 1 and not any(each is not hand_in for each in matched)
        # A student's own folders must not speak for others, nor those of a stranger among them.
        is_a_sender = senders.names_a_student or (
            not senders.students and _start_of(hand_in) in starts
        )
        if (
            children
            and depth
            and part.layout in ("plain", "dated")
            and (is_alone or not is_a_sender)
        ):
            inner = _search(children, directory, depth - 1, is_wrapper and is_alone)
            if inner := _taken_from(hand_in, inner, is_alone, is_among_senders=bool(starts)):
                found += inner
                continue
        found += _attempts_in(hand_in, children)
    return found


def _start_of(hand_in: HandIn) -> tuple[str, str]:
    part = hand_in.parts[0]
    return part.layout, "".join(words_of(part.label)[:1]) if part.layout == "plain" else ""


def _taken_from(
    folder: HandIn, inner: list[HandIn], is_alone: bool, is_among_senders: bool
) -> list[HandIn]:
    """Return the hand-ins inside a folder, or none if it is one hand-in itself."""
    outer = folder.senders
    inner = [each._replace(when=each.when or folder.when) for each in inner]
    matched = [each for each in inner if each.senders.students]
    stray = sum(not each.senders.students and not each.parts[0].item.is_folder for each in inner)
    has_several = len({each.senders.students for each in matched}) > 1
    if not outer.students:
        if matched and is_called_a_team(folder.label) and has_several and are_copies(inner):
            students = frozenset.union(*(each.senders.students for each in matched))
            return [
                matched[0]._replace(senders=Senders(students, names_a_student=True), is_joint=True)
            ]
        is_sorted = has_several or not is_among_senders or "late" in words_of(folder.label)
        return inner if is_alone or (is_sorted and len(matched) > stray) else []
    if not outer.names_a_student and all(e.senders.students & outer.students for e in matched):
        are_whole = all(
            e.parts[0].item.is_folder or is_archive(e.parts[0].item.name) for e in inner
        )
        is_sorted = has_several or is_called_a_lab(folder.label) or (are_whole and inner == matched)
        if is_sorted and len(matched) > stray:
            return [_within(each, outer) for each in inner]
    return inner if is_alone and has_several and not stray else []


def _within(hand_in: HandIn, group: Senders) -> HandIn:
    own = hand_in.senders
    senders = own._replace(
        students=own.students & group.students, groups=own.groups or group.groups
    )
    return hand_in._replace(senders=senders) if own.students else hand_in


def _attempts_in(hand_in: HandIn, children: Sequence[Item]) -> list[HandIn]:
    """Return a hand-in for each folder such as `Attempt 2`, if it has only those."""
    whens = {
        item: when_in(item.name)[0] for item in children if item.is_folder or is_code(item.name)
    }
    if len(whens) < 2 or not all(item.is_folder and when for item, when in whens.items()):
        return [hand_in]
    return [
        hand_in._replace(parts=[Labelled(item, "", f"{hand_in.label}/{item.name}")], when=when)
        for item, when in whens.items()
    ]


def _side_by_side(items: Sequence[Item], directory: Directory) -> list[HandIn]:
    """Return a hand-in for each sender and time, without the system's receipts and indexes."""
    parts = [each for each in labelled(items, directory) if each.file != "receipt.txt"]
    loose = {each.label for each in parts if _is_loose(each)}
    by_label = directory.senders_of({each.label for each in parts}, loose)
    found: dict[object, list[tuple[Labelled, Senders]]] = defaultdict(list)
    for part in sorted(parts, key=lambda each: (len(each.number), each.number)):
        senders = by_label[part.label]
        key: object = part.title
        if part.layout == "moodle":
            senders = _by_participant(part, senders, directory)
        elif part.layout == "plain" and not part.item.is_folder:
            if not senders.students and _INDEX.fullmatch(part.item.name):
                continue
            rest = re.sub(r"^(?:[ _-]+\d+(?=[ _-]))*[ _-]*", "", part.item.name[senders.end :])
            part = part._replace(
                file=rest if _is_loose(part) and rest[:1].isalnum() else part.title
            )
            if senders.students:
                key = (senders.students, senders.doubt, part.when)
        found[key].append((part, senders))
    return [HandIn([part for part, _ in own], own[0][1], own[0][0].when) for own in found.values()]


def _is_loose(part: Labelled) -> bool:
    return part.layout == "plain" and not part.item.is_folder and not is_archive(part.item.name)


def _by_participant(part: Labelled, senders: Senders, directory: Directory) -> Senders:
    """Use Moodle's number, which only its worksheet has, for namesakes and under blind marking."""
    if not senders.students:
        is_named = bool(letters_of(part.label)) and not part.label.isdigit()
        students = directory.known_as(part.label + part.number) if is_named else frozenset()
        return Senders(students, names_a_student=True)
    numbered = frozenset(
        student
        for student in senders.students
        for text in (student.id, *student.identifiers)
        if senders.names_a_student and re.fullmatch(rf"\D+{part.number}", text)
    )
    if numbered:
        return senders._replace(students=numbered, doubt="")
    # The label is a name and nothing else, except that older Moodles write `Group-First Last`.
    is_whole = "-" in part.label or directory.known_as(part.label)
    return senders if is_whole else senders._replace(doubt=ONLY_A_PART)


def _from_gradescope(items: Sequence[Item], index: Item, directory: Directory) -> Iterator[HandIn]:
    submitters = gradescope.submitters_in(index)
    ids_agree = any(directory.known_as(each.sid) for own in submitters.values() for each in own)
    for item in items:
        if item.is_folder or item.name in submitters:
            own = submitters.get(item.name, [])
            found = list(filter(None, (each.on_roster(directory) for each in own)))
            is_namesake = ids_agree and any(each.has_other_id(directory) for each in own)
            doubt = OTHER_ID * is_namesake
            title = f"{item.name} ({listed([each.name for each in own])})" if own else item.name
            part = Labelled(item, "", title, file="" if item.is_folder else item.name)
            senders = Senders(frozenset().union(*found), names_a_student=True, doubt=doubt)
            is_joint = len(found) > 1 and all(len(each) == 1 for each in found) and not doubt
            yield HandIn([part], senders, is_joint=is_joint)
