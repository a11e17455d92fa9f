"""Makes a class's download and roster, and reads them as `arena import` does."""

import io
import zipfile

from arena.contest.class_import.class_list import read_class_list
from arena.contest.class_import.download import open_download
from arena.contest.class_import.hand_ins import hand_ins_in
from arena.contest.class_import.matching import hand_ins_by_owner
from arena.contest.class_import.memberships import Memberships
from arena.contest.class_import.teams import Evidence, teams_of
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster

ROSTER = """\
name,id,login,team
"Exampleton, Ada",1001,ada,red
"Müster, Bo",1002,jo-ada,blue
"Van der Probe, Cy Lee",1003,cyprobe,green
"Testwell, Di",1004,dtestwell,green
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write_download(folder, files, as_zip=False):
    if as_zip:
        (folder / "download.zip").write_bytes(zipped(files))
        return folder / "download.zip"
    for name, content in files.items():
        path = folder / "download" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / "download"


def class_list_of(folder, roster=ROSTER, **headings):
    (folder / "class.csv").write_bytes(roster if isinstance(roster, bytes) else roster.encode())
    return read_class_list(folder / "class.csv", headings)


def students_in(folder, roster=ROSTER, **headings):
    return class_list_of(folder, roster, **headings).students


def teams_in(folder, class_list, **evidence):
    home = Home(folder / ".arena")
    with open_database(home, create=False) as database:
        memberships = Memberships(home, class_list.students, create=False)
        return teams_of(class_list, Roster(database), memberships, Evidence(**evidence))


def matches(folder, files, roster=ROSTER):
    """For each hand-in's label, its team or its students' lines, or else why it matched nobody."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    class_list = class_list_of(folder, roster)
    with open_download(write_download(folder, files, as_zip=True)) as items:
        hand_ins = hand_ins_in(items, class_list)
        teams = teams_in(folder, class_list, hand_ins=hand_ins)
    by_owner, unmatched = hand_ins_by_owner(teams, hand_ins)
    found = [
        (each, team.name or " and ".join(f"line {student.line}" for student in team.students))
        for team in teams
        for each in by_owner.get(team.owner, ())
    ]
    return {each.label: whose + ", late" * each.is_late for each, whose in (*found, *unmatched)}
