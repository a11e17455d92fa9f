"""Gradescope's export, whose folders have only numbers. A file beside them says whose they are."""

import msgspec
import yaml

from arena.contest.class_import.download import Item
from arena.contest.class_import.senders import Directory, best_fitting
from arena.contest.class_import.students import Student
from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import about

INDEX = "submission_metadata.yml"
MAX_MB = 32


class Submitter(msgspec.Struct, rename=lambda field: f":{field}"):
    name: str = ""
    sid: str = ""
    email: str = ""

    def on_roster(self, directory: Directory) -> frozenset[Student]:
        by_email = directory.known_as(self.email) or directory.known_as(self.email.split("@")[0])
        return best_fitting([directory.known_as(self.name), directory.known_as(self.sid), by_email])

    def has_other_id(self, directory: Directory) -> bool:
        """Return whether they only share a name with students who have other ids."""
        named = directory.known_as(self.name)
        is_known = directory.known_as(self.sid) or directory.known_as(self.email.split("@")[0])
        return bool(self.sid and named) and not is_known and all(each.id for each in named)


class _Submission(msgspec.Struct, rename=lambda field: f":{field}"):
    submitters: list[Submitter] = []


def submitters_in(index: Item) -> dict[str, list[Submitter]]:
    """Return the submitters, by the name of their folder."""
    (member,) = index.members()
    with about(INDEX):
        if member.size > MAX_MB * MEGABYTE or not member.is_plain_file:
            raise InputError(f"it is no plain file within the limit of {MAX_MB} MB.")
        with member.open() as file:
            content = file.read(member.size)
        try:
            # This loader makes only text, so an id keeps its zeros and no tag is obeyed.
            loaded = yaml.load(content, yaml.BaseLoader)
            submissions = msgspec.convert(loaded, dict[str, _Submission])
        except (yaml.YAMLError, msgspec.ValidationError, RecursionError):
            raise InputError("it is damaged. Export the submissions again.") from None
    return {folder: each.submitters for folder, each in submissions.items()}
