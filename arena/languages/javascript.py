"""JavaScript and TypeScript, which run on Node and may have a package.json."""

import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from arena.languages import find_tool, language_of, sources_of, starting_in
from arena.languages.bot_files import BotFiles, as_argument
from arena.languages.entry_file import entry_files
from arena.languages.language import Language, NpmTools, Proposal
from arena.languages.start_script import one_command
from arena.languages.toolchains import Tool, by_asking
from arena.records.packages import PackageRules
from arena.records.settings import Recipe
from arena.text import listed, quoted

# TypeScript that names no compiler of its own gets this one.
_USUAL_TOOLS = {"typescript": "5", "@types/node": "20"}
_RUNNERS = ("node", "npx", "ts-node", "ts-node-esm", "tsx")
_IMPORTS = r"^[ \t]{0,40}(?:import|from) .*|\b(?:require|import)\(.*|\bfrom ['\"].*"
_NODE = Tool(
    "node",
    "Install Node.js",
    by_asking(("node", "--print", "process.execPath")),
    probe=("--print", "1"),
)


class _PackageJson(msgspec.Struct, rename="camel"):
    main: str = ""
    type: str = ""
    scripts: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    dev_dependencies: dict[str, str] = {}


def _package_json(files: BotFiles) -> _PackageJson:
    """Return an empty one if there is none, or if it is broken, which reading its needs reports."""
    file = files.at_top("package.json")
    try:
        return msgspec.json.decode(files.text(file) if file else "{}", type=_PackageJson)
    except (ValueError, RecursionError):
        return _PackageJson()


def _start_command(files: BotFiles) -> Recipe | None:
    start = one_command(_package_json(files).scripts.get("start", ""), Path())
    if start and start.run[0] == "nodemon":
        return start._replace(run=("node", *start.run[1:]))
    return start if start and start.run[0] in _RUNNERS else None


def _stated_start(files: BotFiles) -> Proposal | None:
    """Return the command that a package.json gives for starting."""
    package, uses = _package_json(files), tuple(filter(None, [files.at_top("package.json")]))
    if start := _start_command(files):
        return Proposal(start, "the `start` of package.json", uses)
    is_built = "build" in package.scripts or sources_of(files, TYPESCRIPT)
    # `npm init` names an index.js, whether or not there is one.
    for path in (package.main, f"{package.main}.js"):
        if language_of(Path(path)) and (files.has(path) or (is_built and path != "index.js")):
            recipe = Recipe(None, ("node", as_argument(Path(path))))
            return Proposal(recipe, "the `main` of package.json", uses)
    return None


def _start_problem(files: BotFiles) -> str | None:
    is_unusable = "start" in _package_json(files).scripts and not _start_command(files)
    return "package.json's `start` is not one command for Node." if is_unusable else None


def _for_command(files: BotFiles, start: Proposal, usual: list[Proposal]) -> list[Proposal]:
    return list(_before_node(files, start)) if start.recipe.run[0] in _RUNNERS else usual


def _before_node(files: BotFiles, start: Proposal) -> Iterator[Proposal]:
    """Yield the ways to reach a command for Node: after its own build, or the compiler's."""
    run, variables = start.recipe.run, start.recipe.variables
    for at, word in enumerate(run):
        if language_of(Path(word)) is TYPESCRIPT and files.has(word):
            compiled, bundled = _compilations(files, Path(word))
            for each in (bundled, compiled) if "tsx" in run[:at] else (compiled, bundled):
                whole = (*each.recipe.run, *run[at + 1 :])
                recipe = each.recipe._replace(run=whole, variables=variables)
                note = (
                    f"It is compiled before play, instead of being run by {quoted(' '.join(run))}."
                )
                yield each._replace(recipe=recipe, uses=(*start.uses, *each.uses), notes=(note,))
            return
    typed = entry_files(files, TYPESCRIPT)
    compile_all = "tsc -p ." if typed and files.at_top("tsconfig.json") else None
    if build := _package_json(files).scripts.get("build", compile_all):
        recipe = start.recipe._replace(build=build)
        yield start._replace(recipe=recipe, npm_tools=npm_tools_for(files, build))
    if len(typed) != 1 or any(map(files.has, run)):
        yield start
    else:
        yield from _compilations(files, typed[0])


def _javascript_proposals(_files: BotFiles, entry: Path) -> list[Proposal]:
    return starting_in(entry, Recipe(None, ("node", as_argument(entry))))


def _typescript_proposals(files: BotFiles, entry: Path) -> Iterator[Proposal]:
    yield from _compilations(files, entry)
    # Where no compiler can be had, the author may have brought its output.
    for script in sources_of(files, JAVASCRIPT):
        if script.stem == entry.stem:
            yield from _javascript_proposals(files, script)
            return


def _compilations(files: BotFiles, entry: Path) -> list[Proposal]:
    """Return the builds by tsc and by esbuild. Each writes beside the source, and so its data."""
    source, is_module = shlex.quote(as_argument(entry)), entry.suffix.lower() == ".mts"
    compiled = as_argument(entry.with_suffix(".mjs" if is_module else ".js"))
    by_tsc = f"tsc --module nodenext --target es2022 --skipLibCheck --types node {source}"
    if config := files.at_top("tsconfig.json"):
        by_tsc = f"tsc -p {config} --outDir null --noEmit false"
    # As tsx does, this checks no types, and takes imports with no ending.
    kind = "esm" if is_module or _package_json(files).type == "module" else "cjs"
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
            npm_tools=npm_tools_for(files, tool),
        )
        for tool, build in (("tsc", by_tsc), ("esbuild", by_esbuild))
    ]


def npm_tools_for(files: BotFiles, build: str) -> NpmTools:
    """Return the packages that a build command needs, beyond those that the bot runs with."""
    package = _package_json(files)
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


def typescript_works(rules: PackageRules) -> bool:
    """Return whether a bot can get a compiler under these rules, and run what it makes."""
    compilers = (set(_USUAL_TOOLS), {"esbuild"})
    is_allowed = rules.allow is None or any(each <= set(rules.allow) for each in compilers)
    return is_allowed and bool(shutil.which("npm") and find_tool("node"))


def _notes(files: BotFiles, proposal: Proposal, _unused: Sequence[str]) -> Iterator[str]:
    package = _package_json(files)
    if left := sorted(package.dev_dependencies.keys() - dict(proposal.npm_tools).keys()):
        yield f"Not installed: the devDependencies {listed(left)}."
    on_install = (name for name in package.scripts if name.endswith(("install", "prepare")))
    if scripts := sorted(on_install):
        yield f"Not run: package.json's {listed(scripts)}."


def _variables(heap_mb: int) -> dict[str, str]:
    return {"NODE_OPTIONS": f"--max-old-space-size={heap_mb} --max-semi-space-size={heap_mb // 32}"}


JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    proposals=_javascript_proposals,
    starter="bot.js",
    comment="//",
    sample='console.log("ok")',
    runtime=_NODE,
    imports=_IMPORTS,
    is_built_from_others=lambda files, file: files.has(str(file.with_suffix(".ts"))),
    project_files=("package.json",),
    project_start=_stated_start,
    start_problem=_start_problem,
    for_command=_for_command,
    notes=_notes,
    needless_steps=r"npm (?:install|ci|i)\b|npm run build$|(?:npx )?tsc\b",
    launchers="npm (?:start|run)",
    search_paths=("NODE_PATH",),
    variables=_variables,
    # With no network, npm would only wait and try again.
    build_variables={"npm_config_offline": "true"},
    interpreters={".js": ("node",), ".mjs": ("node",)},
    import_hints=(
        (
            r"Cannot find (?:module|package) '([\w@][^'\n]{0,200})'",
            "List it in a package.json beside the bot, under `dependencies`, not "
            "`devDependencies`.",
        ),
        (
            r"Cannot find module '([./][^'\n]{0,400})'",
            "Submit the whole folder, and spell the path as the file has it, in the same "
            "letter case.",
        ),
    ),
)
TYPESCRIPT = Language(
    name="typescript",
    title="TypeScript",
    suffixes=(".ts", ".mts"),
    proposals=_typescript_proposals,
    runtime=_NODE,
    imports=_IMPORTS,
    declarations=(".d.ts",),
)
LANGUAGES = (JAVASCRIPT, TYPESCRIPT)
