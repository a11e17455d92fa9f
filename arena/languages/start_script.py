"""Start scripts, reduced to their one command because a bot starts no second process."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from arena.languages import languages
from arena.records.settings import Recipe
from arena.sandbox.files import SYSTEM_PATH
from arena.sandbox.program import SCRATCH

MAX_LENGTH = 16 * 1024

_TOP = "/<top>"  # A placeholder for the bot's top folder until the working folder is known.
_ITSELF = r'"?\$(?:0|\{0\}|\{?BASH_SOURCE(?:\[0\])?\}?)"?'
_ITS_PATH = rf'(?:{_ITSELF}|"?\$\((?:readlink -f|realpath) (?:-- )?{_ITSELF}\)"?)'
_ITS_FOLDER = rf"(?:\$\( ?dirname (?:-- )?{_ITS_PATH} ?\)|`dirname {_ITSELF}`|\$\{{0%/\*\}})"
_ENTERING_IT = rf'\$\( ?cd (?:-- )?"?{_ITS_FOLDER}"?[^()\n]{{0,40}}pwd(?: -P)? ?\)'
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?-([^{}$]*))?\})")
_ALREADY_SET = {"TMPDIR": SCRATCH, "HOME": SCRATCH, "PATH": SYSTEM_PATH, "LD_LIBRARY_PATH": ""}
_SHELL_ONLY = {
    *("else", "elif", "for", "while", "until", "case", "function", "read", "printf", "source"),
    *(".", "eval", "{", "[", "test", "trap"),
}


class _NotOneCommandError(Exception):
    pass


def one_command(script: str, folder: PurePath, arguments: Sequence[str] = ()) -> Recipe | None:
    """Return what a script in this folder builds and starts, or None if it does more."""
    try:
        return _Script(folder, arguments).reduce(script) if len(script) <= MAX_LENGTH else None
    except (_NotOneCommandError, ValueError):
        return None


class _Script:
    def __init__(self, folder: PurePath, arguments: Sequence[str]) -> None:
        self._own_folder = os.path.normpath(f"{_TOP}/{folder}")
        self._arguments = arguments
        self._values = {"PWD": _TOP, **_ALREADY_SET}
        self._values |= {name: "" for each in languages() for name in each.search_paths}
        self._values |= {str(number): word for number, word in enumerate(arguments, start=1)}
        self._exported: set[str] = set()
        self._compiling: list[str] = []
        self._open_ifs = 0

    def reduce(self, script: str) -> Recipe:
        commands = [command for words in self._steps(script) if (command := self._step(words))]
        folder = self._values["PWD"]
        if len(commands) != 1 or not PurePath(folder).is_relative_to(_TOP):
            raise _NotOneCommandError
        variables = tuple(
            (name, _relative(self._values[name], folder)) for name in sorted(self._exported)
        )
        run = tuple(_relative(word, folder) for word in commands[0])
        build = " && ".join(self._compiling) or None
        return Recipe(build, run, variables=variables, folder=os.path.relpath(folder, _TOP))

    def _steps(self, script: str) -> Iterator[list[str]]:
        script = script.replace("\r\n", "\n").replace("\\\n", " ")
        script = re.sub(r"(?:^|(?<=\s))#.*", "", script)
        script = re.sub(f"{_ENTERING_IT}|{_ITS_FOLDER}", "${ARENA_OWN_FOLDER}", script)
        script = re.sub(r"\|\| *exit(?: \d+)?|(?<=\s)(?:1?>&2|> ?/dev/null)", "", script)
        script = re.sub(
            r"^[ \t]*(\[ [^\]\n]* \]) *(?:\|\||&&)(.*)", r"if \1; \2; fi", script, flags=re.M
        )
        self._values["ARENA_OWN_FOLDER"] = self._own_folder
        for line in script.replace("$(pwd)", "${PWD}").split("\n"):
            if re.search(r"'[^']*\$[^']*'|[`\0]", line):
                raise _NotOneCommandError
            lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
            lexer.whitespace_split, lexer.commenters = True, ""
            step: list[str] = []
            for word in (*lexer, ";"):
                if word in (";", "&&"):
                    yield step
                    step = []
                elif word and not word.strip("();<>|&"):
                    raise _NotOneCommandError
                else:
                    step.append(word)

    def _step(self, words: list[str]) -> list[str] | None:
        """Apply a step that only prepares, or else return its command."""
        words = words[words[:1] == ["then"] :]
        if words[:1] in (["if"], ["fi"]):
            self._open_ifs += 1 if words[0] == "if" else -1
            return None
        if not words or _is_needless(words):
            return None
        words = [part for word in words for part in self._expanded(word)]
        if _compiles(words):
            self._compiling.append(self._as_build(words))
            return None
        if self._open_ifs:  # Only steps that are the same either way can do without the condition.
            raise _NotOneCommandError
        if words[:1] == ["cd"] and len(words) == 2:
            self._values["PWD"] = os.path.normpath(os.path.join(self._values["PWD"], words[1]))
            return None
        is_export = words[:1] == ["export"]
        assigned = set()
        while words and (words[0] in ("export", "exec", "env") or _ASSIGNMENT.match(words[0])):
            name, is_assignment, value = words.pop(0).partition("=")
            if is_assignment:
                self._values[name] = value
                assigned.add(name)
        if is_export:
            self._exported |= assigned | (self._values.keys() & set(words))
            return None
        if words:
            self._exported |= assigned
        if words and words[0] in _SHELL_ONLY:
            raise _NotOneCommandError
        wrappers = (list(wrapper) for each in languages() for wrapper in each.wrappers)
        wrapper = next((each for each in wrappers if words[: len(each)] == each), [])
        return words[len(wrapper) :]

    def _as_build(self, words: list[str]) -> str:
        folder = self._values["PWD"]
        words = [_relative(word, folder) for word in words]
        line = " ".join(w if re.fullmatch(r"[\w*./-]+", w) else shlex.quote(w) for w in words)
        place = shlex.quote(f"./{os.path.relpath(folder, _TOP)}")
        return line if folder == _TOP else f"(cd {place} && {line})"

    def _expanded(self, word: str) -> list[str]:
        if word in ("$@", "$*", "${@}"):
            return list(self._arguments)

        def value(variable: re.Match[str]) -> str:
            found = self._values.get(variable[1] or variable[2], variable[3])
            if found is None:
                raise _NotOneCommandError
            return found

        expanded = _VARIABLE.sub(value, word)
        # Each assignment could double a value.
        if "$" in _VARIABLE.sub("", word) or len(expanded) > MAX_LENGTH // 16:
            raise _NotOneCommandError
        return [expanded]


def _is_needless(words: list[str]) -> bool:
    steps = (r"set -|echo |exit\b|chmod ", *(each.needless_steps for each in languages()))
    return any(re.match(step, " ".join(words)) for step in steps if step)


def _compiles(words: list[str]) -> bool:
    if words[:2] == ["make", "run"]:
        return False
    steps = ("c?make|mkdir", *(each.compiling_steps for each in languages()))
    return any(re.match(f"(?:{step})(?: |$)", " ".join(words)) for step in steps if step)


def _relative(word: str, folder: str) -> str:
    return word.replace(folder, ".").replace(_TOP, os.path.relpath(_TOP, folder))
