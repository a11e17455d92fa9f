"""This module undoes the `-1` that Canvas adds to the name of a file that was sent before."""

import re
from collections import defaultdict
from collections.abc import Sequence

from arena.archives import Member, is_archive
from arena.bots.intake import is_code
from arena.submission.classes.download import Item
from arena.submission.classes.hand_in import Files
from arena.submission.classes.mentions import Mentions
from arena.text import quoted

# From the eighth time, Canvas adds a UUID. A browser adds ` (1)` to a file that it saves again.
_ADDED = re.compile(
    r"(?P<stem>.+?)(?:-[1-9]\d?|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}| ?\(\d{1,2}\))"
    r"(?P<ending>(?:\.[A-Za-z][A-Za-z\d]*)*(?:\.[A-Za-z\d]+)?)"
)
_LONGEST_NAME = 255


def with_first_names(items: Sequence[Item]) -> Files:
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
    while len(name) <= _LONGEST_NAME and (added := _ADDED.fullmatch(name)):
        stem, ending = added["stem"], added["ending"]
        # The number is the author's if their code has it, or counts as in f"layer-{n}.npy".
        own = [name.removesuffix(ending), *([] if _ADDED.fullmatch(stem) else [f"{stem}-"])]
        if not stem.strip(".") or (
            "(" not in name[len(stem) :] and any(mentions.refer_to(each, file) for each in own)
        ):
            break
        name = stem + ending
    return name
