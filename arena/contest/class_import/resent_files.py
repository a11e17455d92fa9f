"""The names of files that were sent again, to which Canvas adds a number: `bot-1.py`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from arena.archives import Member, is_archive
from arena.bots.intake import is_code
from arena.contest.class_import.download import LONGEST_NAME
from arena.contest.class_import.mentions import Mentions
from arena.text import quoted

# From the eighth time, Canvas adds a UUID. A browser adds ` (1)` to a file that it saves again.
_ADDED_TO_NAME = re.compile(
    r"(?P<stem>.+?)(?:-[1-9]\d?|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}| ?\(\d{1,2}\))"
    r"(?P<ending>(?:\.[A-Za-z][A-Za-z\d]*)*(?:\.[A-Za-z\d]+)?)"
)


def with_first_names(sent: Sequence[Member]) -> tuple[list[Member], list[str]]:
    """Return one student's files under the names that their code expects, with notes on that.

    The files are in the order of their upload, and the last one of a name is kept.
    """
    files = [each for each in sent if len(each.parts) == 1]
    members = [each for each in sent if len(each.parts) > 1]  # The teacher unpacked an archive.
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
            notes.append(
                f"{quoted(last.parts[0])} was given its original name again, {quoted(name)}."
            )
    return members, notes


def _first_name(file: Member, mentions: Mentions) -> str:
    name = file.parts[0]
    while len(name) <= LONGEST_NAME and (added := _ADDED_TO_NAME.fullmatch(name)):
        stem, ending = added["stem"], added["ending"]
        # The number is the author's if their code has it, or counts as in f"layer-{n}.npy".
        own = [name.removesuffix(ending), *([] if _ADDED_TO_NAME.fullmatch(stem) else [f"{stem}-"])]
        if not stem.strip(".") or (
            "(" not in name[len(stem) :] and any(mentions.refer_to(each, file) for each in own)
        ):
            break
        name = stem + ending
    return name
