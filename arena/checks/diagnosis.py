"""The likely cause of a failed check, in words that the bot's author can act on."""

import re
import shlex
import signal
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.bots.file_hints import lfs_pointers, misplaced_file, on_lfs_pointers
from arena.errors import CheckError, FaultError
from arena.languages import languages
from arena.languages.bot_files import BotFiles
from arena.languages.python import UNCACHED, has_uncached_functions
from arena.protocol.wire import Flaw, ReplyError
from arena.sandbox.clock import LateError
from arena.sandbox.limits import MAX_OPEN_FILES, ExitError
from arena.sandbox.process import ClosedStdoutError
from arena.sandbox.program import SCRATCH, Program
from arena.text import printable, quoted

_SHOWN_LOG_LINES = 15
_SHOWN_COLUMNS = 600

_NO_PROCESSES = (
    "it starts another process, which the sandbox forbids. Use threads. A start script may set "
    "variables and run one command: any other step belongs in bot.toml's `build`."
)
_UNCACHEABLE = (
    "Or numba is compiling a function that it cannot cache: pass large arrays as arguments, and "
    "do not read them from global variables."
)
_NO_DATA = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".mp4", ".docx", ".pptx", ".ipynb")
_NO_FILE = "No such file|ENOENT|NoSuchFile|FileNotFound"
_DENIED = "(?:not permitted|EPERM|not implemented|ENOSYS)"
# The first whose patterns are all in the end of stderr.
_BY_LAST_WORDS = (
    *(((pattern,), cause) for each in languages() for pattern, cause in each.crash_hints),
    (
        ("sqlite", "disk I/O error"),
        "SQLite takes file locks, which the sandbox forbids. Open the database as "
        'sqlite3.connect("file:NAME?nolock=1", uri=True).',
    ),
    (
        ("Sanitizer",),
        "it was built with a sanitizer, which cannot run in the sandbox. Leave out -fsanitize.",
    ),
    (
        ("EMFILE|Too many open files",),
        f"it opens more than the limit of {MAX_OPEN_FILES:,} files at once. Close them, or import "
        "only the parts of a package that you use.",
    ),
    (
        ("/proc/|uv_resident_set_memory",),
        "it reads /proc, which the sandbox hides. Use getrusage or process.resourceUsage().",
    ),
    (
        ("ImportError",),
        "a missing import. Check the version of its package in requirements.txt, and that none of "
        "your own files has the module's name.",
    ),
    ((_DENIED, "socket|connect|getaddrinfo"), "it uses the network, which the sandbox forbids."),
    ((_DENIED, "subprocess|fork|spawn|popen|exec|Cannot run program"), _NO_PROCESSES),
    (("name resolution|EAI_AGAIN|UnknownHost",), "it uses the network, which the sandbox forbids."),
    (
        ("Read-only file system|EROFS",),
        "it writes outside its scratch folder. Its own folder is read-only: write in the folder "
        "that TMPDIR names, or log to stderr.",
    ),
    (
        ("Permission denied|EACCES|AccessDenied",),
        "it writes outside its scratch folder, or reads outside its own folder. Write in the "
        "folder that TMPDIR names, and keep data files beside the code.",
    ),
    (
        ("Exec format error",),
        "`run` names a program for another kind of machine, or a script with no #! line. Submit "
        "the source, with a `build` command.",
    ),
    (
        (_NO_FILE,),
        "a missing file. The bot runs in a copy of its folder: keep data files there, submit the "
        "whole folder, and open them by relative paths.",
    ),
    ((_DENIED,), f"it does something that the sandbox forbids. Most often, {_NO_PROCESSES}"),
)
_BY_FLAW: dict[Flaw, str] = {
    "not_ready": 'the reply to hello must be {"type":"ready"}.',
    "wrong_id": "its `id` is missing, is not a number, or belongs to an earlier request. Copy the "
    "request's `id`, and reply only once.",
    "no_action": "it found no action, as when a function ends without `return`. Send one of "
    "`legal`.",
}
_BY_KIND = {
    "illegal": "the action is not in the request's `legal` list. Copy one from there, exactly.",
    "memory": "it keeps or allocates too much. Bound any cache or table that grows with play.",
    "limit": "it uses too many threads or too much of its scratch folder. Reuse or delete them.",
}


class Failure(NamedTuple):
    game: str
    fault: FaultError
    sent: list[bytes]
    reply: bytes
    log: str
    pace: float | None = None
    """The mean of the seconds that its moves had taken, if its bank was running low."""


def explain(failure: Failure, program: Program, transcript: Path) -> CheckError:
    fault = failure.fault
    reply = failure.reply.decode(errors="backslashreplace")
    log_lines = failure.log.rstrip().splitlines()[-_SHOWN_LOG_LINES:]
    argv = [word.replace(SCRATCH, "/tmp") for word in program.argv]
    # The last of these folders is the same for every bot, and only helps in the sandbox.
    if path := program.environment.get("PYTHONPATH", "").rpartition(":")[0]:
        argv[:0] = ("env", f"PYTHONPATH={path}")
    by_hand = f"(cd {shlex.quote(program.folder)} && {shlex.join(argv)})"
    likely = f"  Likely cause: {_likely_cause(failure, program)}"
    report = "\n".join(
        [
            f"failed its check in {failure.game} ({fault.kind}): it {fault.detail}",
            f"  Sent:   {_clipped(failure.sent[-1].decode().strip())}",
            f"  Reply:  {_clipped(reply) or '(none)'}",
            "  End of stderr:" if log_lines else "  Stderr: (empty)",
            *(f"    {_clipped(line)}" for line in log_lines),
            likely,
        ]
    )
    return CheckError(
        report,
        hint="\n  To send it the same lines outside the sandbox, if you trust its code:\n"
        f"    {printable(f'{by_hand} < {shlex.quote(str(transcript))}')}",
        likely_cause=likely,
    )


def _likely_cause(failure: Failure, program: Program) -> str:
    fault, folder = failure.fault, Path(program.folder)
    if isinstance(fault, LateError):
        if not program.cache or fault.mostly_idle:
            return _why_late(failure, fault)
        if has_uncached_functions(BotFiles(folder)):
            return UNCACHED
        return f"{_why_late(failure, fault)} {_UNCACHEABLE}"
    if fault.kind == "malformed":
        return _why_malformed(failure.reply, fault)
    if fault.kind == "crash":
        words = failure.log[-4096:]
        return (
            misplaced_file(words, folder, is_build=False)
            or _missing_module(words)
            or _why_crashed(words, fault, lfs_pointers(BotFiles(folder)))
        )
    if fault.kind == "illegal" and b'"hand_of":' in failure.sent[-1]:
        return (
            "it was asked to play for another seat, given in `hand_of`. Choose from `legal`, not "
            "from `hand`."
        )
    return _BY_KIND[fault.kind]


def _why_late(failure: Failure, fault: LateError) -> str:
    if failure.pace is not None:
        return (
            f"it takes too long on average: {failure.pace:.4f} s per move so far, sleep included. "
            "Keep the mean below the `average_seconds` that hello gives, and each move below its "
            "request's `allowed_seconds`."
        )
    if not fault.mostly_idle:
        if len(failure.sent) == 1:
            return (
                "it computes for too long before it says ready, and imports count. Import less, or "
                "have a script save the result in a file for the bot to load, and name that "
                'script in a bot.toml, as in: build = "python prepare.py"'
            )
        return (
            "it computes for too long. All of its threads count against the `move_seconds` that "
            "hello gives: stop the search well before that."
        )
    if failure.reply:
        return "the reply has no newline at its end."
    return (
        "it did not flush its reply. Flush after each one: print(..., flush=True), "
        "fflush(stdout), std::endl or out.flush(). If it does flush, check that it does not "
        "sleep, or read a second line before it answers."
    )


def _why_malformed(reply: bytes, fault: FaultError) -> str:
    if reply.startswith(b"{'"):
        return "it printed a Python dict. Use json.dumps, since JSON needs double quotes."
    if not reply.startswith(b"{"):
        return "a debug print on stdout, which is for replies alone. Print to stderr instead."
    if isinstance(fault, ReplyError) and fault.flaw in _BY_FLAW:
        return _BY_FLAW[fault.flaw]
    return 'each reply must be one JSON object on one line, such as {"id":1,"action":"pass"}.'


def _missing_module(last_words: str) -> str | None:
    for pattern, cure in (hint for each in languages() for hint in each.import_hints):
        if found := re.search(pattern, last_words):
            return f"a missing import, {quoted(found[1])}. {cure}"
    return None


def _why_crashed(last_words: str, fault: FaultError, pointers: list[str]) -> str:
    is_named = any(PurePosixPath(pointer).name in last_words for pointer in pointers)
    for patterns, cause in () if is_named else _BY_LAST_WORDS:
        if all(re.search(pattern, last_words, re.IGNORECASE) for pattern in patterns):
            return cause
    if is_named or any(PurePosixPath(each).suffix.lower() not in _NO_DATA for each in pointers):
        return on_lfs_pointers(pointers)
    if isinstance(fault, ExitError) and fault.status == 0:
        return (
            "it ended too soon. A bot answers line after line until stdin closes; with the SDK, "
            "end the file with run(act)."
        )
    if isinstance(fault, ClosedStdoutError):
        return "it closes stdout, which must stay open for its replies."
    if isinstance(fault, ExitError) and fault.status == -signal.SIGSEGV:
        return "a bad memory access, such as a buffer too small for a long line, or deep recursion."
    return "an error in its own code." + (" The end of stderr shows where." if last_words else "")


def _clipped(line: str) -> str:
    cut = "..." if len(line) > _SHOWN_COLUMNS else ""
    return printable(line[:_SHOWN_COLUMNS].expandtabs()) + cut
