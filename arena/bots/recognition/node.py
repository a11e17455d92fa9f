"""This module reads what a package.json says of a bot's start, and gives TypeScript's builds."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from arena.bots.recognition.entry_file import entry_files
from arena.bots.recognition.files import BotFiles, as_argument, language_of
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.start_script import one_command
from arena.records.settings import Recipe
from arena.text import quoted

# TypeScript that names no compiler of its own gets this one.
_USUAL_TOOLS = {"typescript": "5", "@types/node": "20"}
RUNNERS = ("node", "npx", "ts-node", "ts-node-esm", "tsx")


class PackageJson(msgspec.Struct, rename="camel"):
    main: str = ""
    type: str = ""
    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


def package_json(files: BotFiles) -> PackageJson:
    """Return an empty one if there is none, or if it is broken, which reading its needs reports."""
    file = files.at_top("package.json")
    try:
        return msgspec.json.decode(files.text(file) if file else "{}", type=PackageJson)
    except (ValueError, RecursionError):
        return PackageJson()


def start_command(files: BotFiles) -> Recipe | None:
    start = one_command(package_json(files).scripts.get("start", ""), Path())
    if start and start.run[0] == "nodemon":
        return start._replace(run=("node", *start.run[1:]))
    return start if start and start.run[0] in RUNNERS else None


def stated_start(files: BotFiles) -> Proposal | None:
    """Return the command that a package.json gives for starting."""
    package, uses = package_json(files), tuple(filter(None, [files.at_top("package.json")]))
    if start := start_command(files):
        return Proposal(start, "the `start` of package.json", uses)
    is_built = "build" in package.scripts or files.sources("TypeScript")
    # `npm init` names an index.js, whether or not there is one.
    for path in (package.main, f"{package.main}.js"):
        if language_of(Path(path)) and (files.has(path) or (is_built and path != "index.js")):
            recipe = Recipe(None, ("node", as_argument(Path(path))))
            return Proposal(recipe, "the `main` of package.json", uses)
    return None


def node_proposals(files: BotFiles, start: Proposal) -> Iterator[Proposal]:
    """Yield the ways to reach a command for Node: after its own build, or the compiler's."""
    run, variables = start.recipe.run, start.recipe.variables
    for at, word in enumerate(run):
        if language_of(Path(word)) == "TypeScript" and files.has(word):
            compiled, bundled = typescript_proposals(files, Path(word))
            for each in (bundled, compiled) if "tsx" in run[:at] else (compiled, bundled):
                whole = (*each.recipe.run, *run[at + 1 :])
                recipe = each.recipe._replace(run=whole, variables=variables)
                note = f"It is compiled ahead, in place of {quoted(' '.join(run))}."
                yield each._replace(recipe=recipe, uses=(*start.uses, *each.uses), notes=(note,))
            return
    typed = entry_files(files, "TypeScript")
    compile_all = "tsc -p ." if typed and files.at_top("tsconfig.json") else None
    if build := package_json(files).scripts.get("build", compile_all):
        recipe = start.recipe._replace(build=build)
        yield start._replace(recipe=recipe, npm_tools=tools_for(files, build))
    if len(typed) != 1 or any(map(files.has, run)):
        yield start
    else:
        yield from typescript_proposals(files, typed[0])


def typescript_proposals(files: BotFiles, entry: Path) -> list[Proposal]:
    """Return the builds by tsc and by esbuild. Each writes beside the source, and so its data."""
    source, is_module = shlex.quote(as_argument(entry)), entry.suffix.lower() == ".mts"
    compiled = as_argument(entry.with_suffix(".mjs" if is_module else ".js"))
    by_tsc = f"tsc --module nodenext --target es2022 --skipLibCheck --types node {source}"
    if config := files.at_top("tsconfig.json"):
        by_tsc = f"tsc -p {config} --outDir null --noEmit false"
    # As tsx does, this checks no types, and takes imports with no ending.
    kind = "esm" if is_module or package_json(files).type == "module" else "cjs"
    by_esbuild = (
        f"esbuild {source} --bundle --platform=node --packages=external --format={kind} "
        f"--outfile={shlex.quote(compiled)}"
    )
    uses = (entry, *filter(None, [files.at_top("package.json")]))
    return [
        Proposal(
            Recipe(build, ("node", compiled)),
            f"TypeScript, starting in {entry}",
            uses,
            npm_tools=tools_for(files, tool),
        )
        for tool, build in (("tsc", by_tsc), ("esbuild", by_esbuild))
    ]


def tools_for(files: BotFiles, build: str) -> tuple[tuple[str, str], ...]:
    """Return the packages that a build command needs, beyond those that the bot runs with."""
    package = package_json(files)
    if "npm run" in build:
        build = " ".join(package.scripts.values())
    words = set(re.findall(r"[\w-]+", build))
    tools = {name: versions for name, versions in package.dev_dependencies.items() if name in words}
    if "esbuild" in words:
        tools = {"esbuild": "0"} | tools
    if "tsc" in words:
        for_the_compiler = {
            name: versions
            for name, versions in package.dev_dependencies.items()
            if name == "typescript" or name.startswith(("@types/", "@tsconfig/"))
        }
        tools = _USUAL_TOOLS | tools | for_the_compiler
    return tuple(sorted(tool for tool in tools.items() if tool[0] not in package.dependencies))
