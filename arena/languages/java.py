"""Java: sources with any jars beside them, or a runnable jar."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.archives import ArchiveLimits, members_of
from arena.errors import InputError
from arena.languages import sources_of, starting_in
from arena.languages.bot_files import MAX_READ_BYTES, BotFiles, as_argument
from arena.languages.entry_file import entry_files
from arena.languages.language import Language, Proposal
from arena.languages.toolchains import Command, Tool
from arena.records.settings import Recipe
from arena.sandbox.program import SCRATCH
from arena.text import quoted

_RESOURCES = "src/main/resources"
_MODULE = "module-info.java"
_CURE = "Install a Java Development Kit"
_NEEDING_THE_NETWORK = {"pom.xml": "mvn", "build.gradle": "gradle", "build.gradle.kts": "gradle"}
_MAVEN_ADVICE = (
    "Maven and Gradle need the network, which no build has. Bring the sources with each library's "
    "jar in lib/, or a runnable jar that holds them all."
)


def _proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    plain = _recipe(files, entry)
    modules = [file for file in sources_of(files, JAVA) if file.name == _MODULE]
    if _is_jar(entry) or len(modules) != 1:
        return starting_in(entry, plain)
    # The class path takes any jar, but only a module offers the services that it declares.
    declared = _code(files.folder / modules[0])
    name = re.search(r"\bmodule\s{1,20}(\w[\w.]*)", declared)
    if not name or not re.search(r"\bprovides\b", declared):
        return starting_in(entry, plain)
    return starting_in(entry, _as_module(plain, name[1], modules[0]), plain)


def _as_module(plain: Recipe, name: str, declaration: Path) -> Recipe:
    build = ["--module-path" if word == "-cp" else word for word in plain.build or ()]
    *_, path, main = plain.run
    run = ("java", "--module-path", path, "--module", f"{name}/{main}")
    return Recipe((*build, as_argument(declaration)), run)


def _recipe(files: BotFiles, entry: Path) -> Recipe:
    jars = [as_argument(jar) for jar in _libraries(files) if jar != entry]
    if _is_jar(entry):
        if (main := _main_class_of_jar(files.folder / entry)) is None:
            raise InputError(
                f"{quoted(str(entry))} is not a runnable jar, since its manifest has no "
                "Main-Class. Make it with `jar cfe bot.jar MAIN_CLASS ...`, or submit the sources."
            )
        path = ":".join((as_argument(entry), *jars))
        return Recipe(None, ("java", "-cp", path, main) if jars else ("java", "-jar", path))
    sources = [file for file in sorted(sources_of(files, JAVA)) if not _is_jar(file)]
    sources = [file for file in sources if file.name != _MODULE]
    sources = [file for file in sources if file == entry or not _is_test(files, file)]
    libraries = ("-cp", ":".join(jars)) if jars else ()
    resources = [_RESOURCES] if (files.folder / _RESOURCES).is_dir() else []
    return Recipe(
        ("javac", "-encoding", "UTF-8", *libraries, "-d", "classes", *map(as_argument, sources)),
        (
            *("java", "-cp", ":".join(("classes", *resources, *jars))),
            main_class_of_source(files.folder / entry),
        ),
    )


def _libraries(files: BotFiles) -> list[Path]:
    jars = filter(_is_jar, files.all)
    return sorted(jar for jar in jars if not jar.name.endswith("-wrapper.jar"))


def _is_test(files: BotFiles, file: Path) -> bool:
    """Return whether a source needs a test library, which is not here."""
    imports_one = re.search(r"^import (?:static )?(?:org\.)?junit", files.text(file), re.MULTILINE)
    return file.is_relative_to("src/test") or imports_one is not None


def _for_command(files: BotFiles, start: Proposal, usual: list[Proposal]) -> Iterator[Proposal]:
    """Compile the class that a command for `java` names, if the bot brings nothing compiled."""
    run = start.recipe.run
    if run[0] == "java" and not any(file.suffix in (".class", ".jar") for file in files.all):
        for entry in entry_files(files, JAVA):
            if entry.stem in (word.rpartition(".")[2] for word in run):
                yield from _proposals(files, entry)
    yield from usual


def _notes(_files: BotFiles, _proposal: Proposal, unused: Sequence[str]) -> list[str]:
    return [_MAVEN_ADVICE] if _NEEDING_THE_NETWORK.keys() & unused else []


def _is_jar(file: Path) -> bool:
    return file.suffix.lower() == ".jar"


def _has_main(files: BotFiles, file: Path) -> bool:
    if _is_jar(file):
        return _main_class_of_jar(files.folder / file) is not None
    return re.search(r"\bvoid\s{1,20}main\s{0,20}\(", files.text(file)) is not None


def _main_class_of_jar(jar: Path) -> str | None:
    with suppress(InputError), members_of(jar, ArchiveLimits()) as members:
        for member in members:
            if "/".join(member.parts).upper() == "META-INF/MANIFEST.MF":
                with member.open() as content:
                    manifest = content.read(MAX_READ_BYTES).decode(errors="replace")
                unfolded = re.sub(r"\r?\n ", "", manifest)
                found = re.search(r"^Main-Class: *(\w[\w.$]*)", unfolded, re.MULTILINE | re.I)
                return found[1] if found else None
    return None


def main_class_of_source(file: Path) -> str:
    """Return the full name of the top-level class around the file's first `main`.

    The recipes of versions from before schema 5 use it too, so its results must never change.
    """
    source = _code(file)
    package = re.search(r"^[ \t]*package\s+([\w.]+)", source, re.MULTILINE)
    main = _class_around_main(source) or file.stem
    return f"{package[1]}.{main}" if package else main


def _code(file: Path) -> str:
    source = file.read_text("utf-8-sig", errors="replace")
    comment_or_literal = r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])'"""
    return re.sub(comment_or_literal, "", source)


def _class_around_main(source: str) -> str | None:
    depth, current = 0, None
    for token in re.finditer(r"[{}]|\bclass\s+(\w+)|\bvoid\s+main\b", source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            current = token[1]
        elif token[0].startswith("void"):
            return current
    return None


def _public_class(file: Path) -> str | None:
    """Return the class after which javac insists that a source file be named."""
    public = re.search(r"^public (?:final )?class (\w{1,60})\b", _code(file), re.MULTILINE)
    return public[1] if public else None


def _jvm_options(heap_mb: int) -> Command:
    # One processor also means the serial collector, and few threads.
    quiet = ("-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr")
    logs = ("-Xlog:disable", "-Xlog:all=warning:stderr")
    folders = (f"-D{key}={SCRATCH}" for key in ("java.io.tmpdir", "user.home"))
    return (f"-Xmx{heap_mb}m", *quiet, *logs, *folders)


JAVA = Language(
    name="java",
    title="Java",
    suffixes=(".java", ".jar"),
    proposals=_proposals,
    starter="Bot.java",
    comment="//",
    sample='class Bot { public static void main(String[] a) { System.out.println("ok"); } }',
    compiler=Tool("javac", _CURE),
    runtime=Tool("java", _CURE, options=_jvm_options, probe=("--version",)),
    required_stems={".java": _public_class},
    starts_a_program=_has_main,
    answers_the_referee=lambda _, file: _is_jar(file),
    is_built_from_others=lambda _, file: _is_jar(file),
    build_tools={**_NEEDING_THE_NETWORK, "build.xml": "ant"},
    for_command=_for_command,
    notes=_notes,
    compiling_steps="javac",
    search_paths=("CLASSPATH",),
    readable=("/etc/java*",),
    # Maven's settings.xml may hold the organiser's passwords, so a build gets an empty one.
    build_readable=("/etc/maven/m2.conf", "/etc/maven/logging", "/etc/maven/toolchains.xml"),
    build_functions={
        "mvn": """echo '<settings/>' > ~/maven.xml; command mvn -gs ~/maven.xml "$@";"""
    },
    interpreters={".jar": ("java", "-jar")},
    build_hints=(
        (r"\bmvnw?\b|\bgradlew?\b", _MAVEN_ADVICE),
        (
            "unmappable character",
            "Save the source as UTF-8, which is not Eclipse's default on Windows.",
        ),
        (
            r"package [\w.]{1,200} does not exist",
            "Bring each library's jar in lib/, as `mvn dependency:copy-dependencies "
            "-DoutputDirectory=lib` does, or submit a runnable jar that holds them all.",
        ),
    ),
    crash_hints=(
        (
            "UnsupportedClassVersionError",
            "it was compiled for a newer Java than this host's. Submit the sources, or compile "
            "with `javac --release N`, where N is the last class file version above, minus 44.",
        ),
    ),
    import_hints=((r"NoClassDefFoundError: ([\w/$]+)", "Bring its library's jar in lib/."),),
)
LANGUAGES = (JAVA,)
