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

# TypeScript that names no compiler of its own gets this one.
_USUAL_TOOLS = {"typescript": "5", "@types/node": "20"}
RUNNERS = ("node", "npx", "ts-node", "ts-node-esm", "tsx")


class PackageJson(msgspec.Struct, rename="camel"):
    main: str = ""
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


def stated_start(files: BotFiles) -> tuple[Recipe, str] | None:
    """Return the command that a package.json gives for starting, and the key that gives it."""
    package = package_json(files)
    start = one_command(package.scripts.get("start", ""), Path())
    if start and start.run[0] in RUNNERS:
        return start, "start"
    is_built = "build" in package.scripts or files.sources("TypeScript")
    # `npm init` names an index.js, whether or not there is one.
    for path in (package.main, f"{package.main}.js"):
        if language_of(Path(path)) and (files.has(path) or (is_built and path != "index.js")):
            return Recipe(None, ("node", as_argument(Path(path)))), "main"
    return None


def node_proposals(files: BotFiles, start: Recipe, recognised: str) -> Iterator[Proposal]:
    """Yield the ways to reach a command for Node: after its own build, or the compiler's."""
    uses = tuple(filter(None, map(files.at_top, ("package.json", "tsconfig.json"))))
    for at, word in enumerate(start.run):
        if language_of(Path(word)) == "TypeScript" and files.has(word):
            proposal = typescript_proposal(files, Path(word))
            run = (*proposal.recipe.run, *start.run[at + 1 :])
            yield proposal._replace(
                recipe=proposal.recipe._replace(run=run, variables=start.variables)
            )
            return
    typed = entry_files(files, "TypeScript")
    compile_all = "tsc -p ." if typed and files.at_top("tsconfig.json") else None
    if build := package_json(files).scripts.get("build", compile_all):
        recipe = start._replace(build=build)
        yield Proposal(recipe, recognised, uses, npm_tools=tools_for(files, build))
    if len(typed) != 1 or any(map(files.has, start.run)):
        yield Proposal(start, recognised, uses[:1])
    else:
        yield typescript_proposal(files, typed[0])


def typescript_proposal(files: BotFiles, entry: Path) -> Proposal:
    """Return the build that compiles each file to one beside it, where its data still lies."""
    if config := files.at_top("tsconfig.json"):
        build = f"tsc -p {config} --outDir null --noEmit false"
    else:
        flags = "--module nodenext --target es2022 --skipLibCheck --types node"
        build = f"tsc {flags} {shlex.quote(as_argument(entry))}"
    compiled = entry.with_suffix(".mjs" if entry.suffix.lower() == ".mts" else ".js")
    uses = (entry, *filter(None, (config, files.at_top("package.json"))))
    return Proposal(
        Recipe(build, ("node", as_argument(compiled))),
        f"TypeScript, starting in {entry}",
        uses,
        npm_tools=tools_for(files, "tsc"),
    )


def tools_for(files: BotFiles, build: str) -> tuple[tuple[str, str], ...]:
    """Return the packages that a build command needs, beyond those that the bot runs with."""
    package = package_json(files)
    if "npm run" in build:
        build = " ".join(package.scripts.values())
    words = set(re.findall(r"[\w-]+", build))
    tools = {name: versions for name, versions in package.dev_dependencies.items() if name in words}
    if "tsc" in words:
        for_the_compiler = {
            name: versions
            for name, versions in package.dev_dependencies.items()
            if name == "typescript" or name.startswith(("@types/", "@tsconfig/"))
        }
        tools = _USUAL_TOOLS | tools | for_the_compiler
    return tuple(sorted(tool for tool in tools.items() if tool[0] not in package.dependencies))
