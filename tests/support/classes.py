"""Makes a class's download and roster, and reads them as `arena import` does."""

import io
import zipfile

from arena.contest.class_import.download import open_download
from arena.contest.class_import.hand_ins import hand_ins_in, why_unmatched
from arena.contest.class_import.students import read_class_list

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


def students_in(folder, roster=ROSTER):
    (folder / "class.csv").write_bytes(roster if isinstance(roster, bytes) else roster.encode())
    return read_class_list(folder / "class.csv")


def matches(folder, names, roster=ROSTER):
    """For each hand-in's label, its team or its student's line, or else why it matched nobody."""
    download = write_download(folder, dict.fromkeys(names, ""), as_zip=True)
    with open_download(download) as items:
        hand_ins = hand_ins_in(items, students_in(folder, roster))
    return {
        each.label: (each.team_key or why_unmatched(each)).removeprefix("team ")
        + ", late" * each.is_late
        for each in hand_ins
    }
