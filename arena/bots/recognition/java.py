"""This module gives the recipes for Java: sources with any jars beside them, or a runnable jar."""

import re
from contextlib import suppress
from pathlib import Path

from arena.archives import ArchiveLimits, members_of
from arena.bots.languages import java_main_class
from arena.bots.recognition.files import MAX_READ_BYTES, BotFiles, as_argument
from arena.errors import InputError
from arena.records.settings import Recipe
from arena.text import quoted

_RESOURCES = "src/main/resources"


def java_recipe(files: BotFiles, entry: Path) -> Recipe:
    jars = [as_argument(jar) for jar in _libraries(files) if jar != entry]
    if entry.suffix.lower() == ".jar":
        if (main := main_class_of_jar(files.folder / entry)) is None:
            raise InputError(
                f"{quoted(str(entry))} is no runnable jar, since its manifest has no Main-Class. "
                "Make it with `jar cfe bot.jar MAIN_CLASS ...`, or submit the sources."
            )
        path = ":".join((as_argument(entry), *jars))
        return Recipe(None, ("java", "-cp", path, main) if jars else ("java", "-jar", path))
    sources = [file for file in sorted(files.sources("Java")) if file.suffix.lower() == ".java"]
    sources = [file for file in sources if file == entry or not _is_test(files, file)]
    libraries = ("-cp", ":".join(jars)) if jars else ()
    resources = [_RESOURCES] if (files.folder / _RESOURCES).is_dir() else []
    return Recipe(
        ("javac", "-encoding", "UTF-8", *libraries, "-d", "classes", *map(as_argument, sources)),
        (
            *("java", "-cp", ":".join(("classes", *resources, *jars))),
            java_main_class(files.folder / entry),
        ),
    )


def main_class_of_jar(jar: Path) -> str | None:
    with suppress(InputError), members_of(jar, ArchiveLimits()) as members:
        for member in members:
            if "/".join(member.parts).upper() == "META-INF/MANIFEST.MF":
                with member.open() as content:
                    manifest = content.read(MAX_READ_BYTES).decode(errors="replace")
                unfolded = re.sub(r"\r?\n ", "", manifest)
                found = re.search(r"^Main-Class: *(\w[\w.$]*)", unfolded, re.MULTILINE | re.I)
                return found[1] if found else None
    return None


def _libraries(files: BotFiles) -> list[Path]:
    jars = (file for file in files.all if file.suffix.lower() == ".jar")
    return sorted(jar for jar in jars if not jar.name.endswith("-wrapper.jar"))


def _is_test(files: BotFiles, file: Path) -> bool:
    """Return whether a source needs a test library, which is not here."""
    imports_one = re.search(r"^import (?:static )?(?:org\.)?junit", files.text(file), re.MULTILINE)
    return file.is_relative_to("src/test") or imports_one is not None
