"""Bots' snapshots and builds. A snapshot is named by the hash of its files."""

import hashlib
import io
import logging
import os
import shutil
import tarfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots import rehearsal
from arena.bots.frozen_recipe import recipe_before_schema_5
from arena.bots.intake import copy_bot
from arena.bots.manifest import Manifest, read_manifest
from arena.bots.packages.package_store import FAR_FUTURE_NS, Installed, PackageStore
from arena.bots.programs import (
    bot_program,
    build_program,
    build_report,
    with_packages,
    with_variables,
)
from arena.bots.recognition import project_folder
from arena.bots.snapshots import (
    Listing,
    add_arguments,
    arguments_in,
    digests_of,
    holds,
    read_listing,
    version_of,
    write_listing,
)
from arena.errors import CheckError, InputError, KilledError
from arena.games import DEFAULT_GAMES, GAMES
from arena.languages import fit_to_host
from arena.languages.bot_files import is_compiled
from arena.languages.python import PYTHONS, bytecode_build, compile_sdk
from arena.languages.toolchains import Command
from arena.locks import lock_folder, mark_in_use
from arena.records.settings import Recipe
from arena.sandbox import scratch
from arena.sandbox.files import stamp_of
from arena.sandbox.job import JobLimits, run_job
from arena.sandbox.program import Program, SandboxConfig
from arena.text import quoted

# Node finds packages only through the bot's own folder, so even with no build it needs a copy.
_NO_BUILD = ":"
_HANDED_IN = 10**9
# A build can kill itself, so that cannot always count as the host's failure.
_TRIES_IF_KILLED = 3

logger = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    version: str
    manifest: Manifest
    notes: tuple[str, ...]
    """Sentences on what was unpacked or left out."""


def _manifest_in(top: Path) -> Manifest:
    manifest = read_manifest(top)
    if (folder := project_folder(top)).parts:
        with suppress(InputError):  # One further down is reported with the bot's recipe.
            manifest = read_manifest(top / folder)
    return manifest


class BotStore:
    def __init__(self, snapshots: Path, builds: Path, sandbox_config: SandboxConfig) -> None:
        self.snapshots, self.builds, self.sandbox_config = snapshots, builds, sandbox_config
        self.trusted: set[str] = set()
        """The versions of bundled and house bots. Any other counts as an entrant's."""

    @property
    def packages(self) -> PackageStore:
        archives = self.snapshots.with_name("packages")
        return PackageStore(archives, self.builds / "packages", self.sandbox_config)

    def require_may_start(self, version: str) -> None:
        """Raise what starting this version would, before any work is spent on it."""
        self.sandbox_config.require_may_start(is_trusted=version in self.trusted)

    def take(self, source: Path) -> Snapshot:
        """Store a snapshot of a bot's files, in place of any damaged one of that version."""
        with scratch.temporary(self.sandbox_config.workspace) as staged:
            notes = tuple(copy_bot(source, staged))
            files = digests_of(staged)
            snapshot = Snapshot(version_of(files), _manifest_in(staged), notes)
            self._publish(staged, self.snapshots / snapshot.version, Listing(files))
        return snapshot

    def stored(self, version: str) -> Snapshot:
        return Snapshot(version, _manifest_in(self.snapshot(version)), ())

    def with_arguments(self, version: str, arguments: Sequence[str]) -> str:
        """Store the variant of a snapshot that has these arguments, and return its version."""
        with scratch.temporary(self.sandbox_config.workspace) as staged:
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(self.snapshot(version), staged, ignore=caches, dirs_exist_ok=True)
            for path in staged.rglob("*"):
                path.chmod(0o700)
            add_arguments(staged, arguments)
            variant = version_of(files := digests_of(staged))
            self._publish(staged, self.snapshots / variant, Listing(files))
        if version in self.trusted:
            self.trusted.add(variant)
        return variant

    def restore(self, archive: bytes) -> str:
        """Store the snapshot in a tarball from `archive`, as it is, and return its version."""
        with (
            scratch.temporary(self.sandbox_config.workspace) as staged,
            tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as content,
        ):
            for member in content:
                # A cluster's run is trusted, as it can call any function on its workers.
                (staged / member.name).parent.mkdir(parents=True, exist_ok=True)
                content.makefile(member, str(staged / member.name))
            version = version_of(files := digests_of(staged))
            self._publish(staged, self.snapshots / version, Listing(files))
        return version

    def archive(self, version: str) -> bytes:
        """Return a tarball from which `restore` makes the same snapshot elsewhere."""
        folder = self.snapshot(version)
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
            for file in filter(Path.is_file, folder.rglob("*")):
                archive.add(file, str(file.relative_to(folder)))
        return content.getvalue()

    def program(self, version: str, memory_mb: int, recipe: Recipe | None = None) -> Program:
        """Check the bot's files, and build it unless it has an intact build by this recipe.

        Only a tournament from before schema 5 has no recipe to give.
        """
        self.require_may_start(version)
        recipe = recipe or recipe_before_schema_5(self.snapshot(version))
        installed = self.packages.installed(recipe.packages)
        top = self.ready_folder(version, recipe, installed)
        confined = self.sandbox_config.confined
        if not (folder := top / recipe.folder).is_dir():
            raise InputError(f"there is no folder {quoted(recipe.folder)} among its files.")
        stamped = tuple(str(each) for each in (top, *installed) if each)
        program = bot_program(recipe.run, folder, memory_mb, confined)
        program = replace(
            program,
            argv=(*program.argv, *arguments_in(self.snapshots / version)),
            runtime=program.runtime + (str(top),) * (folder != top),
            stamp=stamp_of(*stamped),
            stamped=stamped,
            is_trusted=version in self.trusted,
        )
        program = with_variables(with_packages(program, installed), dict(recipe.variables))
        if rehearsal.uses_numba(self.snapshots / version, recipe.packages):
            return self._rehearsed(version, rehearsal.with_numba(program))
        return program

    def ready_folder(self, version: str, recipe: Recipe, installed: Installed) -> Path:
        """Return the bot's build, or its snapshot if it needs none, fit to be played from."""
        folder = self.snapshot(version)
        is_python = bool(recipe.run) and recipe.run[0] in PYTHONS
        if is_python:
            compile_sdk()
        if recipe.build is not None or installed.node_modules:
            folder = self._built(version, recipe.build or _NO_BUILD, installed)
        elif is_python and self.sandbox_config.confined and (step := bytecode_build(folder)):
            with suppress(CheckError):  # It runs from its source as well.
                folder = self._built(version, step, Installed(None, None))
        _link_node_modules(folder, installed)
        for path in (folder, *folder.rglob("*")):
            if not path.is_symlink():
                path.chmod(0o700 if path.is_dir() else 0o500)
            times = (FAR_FUTURE_NS, path.lstat().st_mtime_ns)
            os.utime(path, ns=times, follow_symlinks=False)
        return folder

    def snapshot(self, version: str) -> Path:
        """Return the folder of a version's files, once they are known to be intact."""
        mark_in_use(self.snapshots.parent, version)
        folder = self.snapshots / version
        listing = read_listing(folder)
        if listing is None or version_of(listing.files) != version:
            # It has no list yet, or a damaged one, and its name is the only check.
            files: dict[bytes, bytes] = {}
            with suppress(PermissionError):
                files = digests_of(folder)
            listing = Listing({name: files[name] for name in files if b"__pycache__/" not in name})
            if version_of(listing.files) == version:
                write_listing(folder, listing)
        if version_of(listing.files) != version or not holds(folder, listing.files):
            raise InputError(
                f"its snapshot {folder} is damaged: a file is missing or has changed. To repair "
                "it, submit the same files again, run a tournament that lists their path, or "
                "restore that folder from a backup."
            )
        return folder

    def _rehearsed(self, version: str, program: Program) -> Program:
        """Return the program with its cache, which is made unless it has an intact one."""
        folder = self.builds / f"{version}_{rehearsal.key_of(program)}"
        listing = read_listing(folder)
        if not (listing and folder.is_dir() and holds(folder, listing.files)):
            snapshot = self.snapshots / version
            games: Sequence[str] = DEFAULT_GAMES
            with suppress(InputError):  # A worker may lack one of its games.
                games = read_manifest(snapshot / project_folder(snapshot)).games
            with scratch.temporary(self.sandbox_config.workspace) as staged:
                rehearsal.rehearse(program, [GAMES[g] for g in games], self.sandbox_config, staged)
                self._publish(staged, folder, Listing(digests_of(staged), _NO_BUILD))
        stamped = (*program.stamped, str(folder))
        return replace(program, cache=str(folder), stamp=stamp_of(*stamped), stamped=stamped)

    def _built(self, version: str, build: Command | str, installed: Installed) -> Path:
        folder = self.builds / version
        listing = read_listing(folder)
        # Tournaments may keep different recipes.
        if any(installed) or (listing and listing.build != build):
            key = ascii((build, *installed) if any(installed) else build)
            folder = self.builds / f"{version}_{hashlib.sha256(key.encode()).hexdigest()[:8]}"
            listing = read_listing(folder)
        if listing and folder.is_dir():
            if holds(folder, listing.files):
                return folder
            logger.warning("a file in %s is missing or has changed. Building it again.", folder)
        for tries_left in reversed(range(_TRIES_IF_KILLED)):
            with suppress(KilledError):
                self._build(version, build, installed, folder, blames_kills=not tries_left)
                break
        return folder

    def _build(
        self,
        version: str,
        build: Command | str,
        installed: Installed,
        folder: Path,
        blames_kills: bool,
    ) -> None:
        with scratch.temporary(self.sandbox_config.workspace) as staged:
            shutil.copytree(self.snapshots / version, staged, dirs_exist_ok=True)
            for path in staged.rglob("*"):
                path.chmod(0o700)
                fit_to_host(path)
                # A snapshot has no times. These tell make to remake only what it compiles.
                seconds = _HANDED_IN - (path.is_file() and is_compiled(path))
                os.utime(path, (seconds, seconds))
            _link_node_modules(staged, installed)
            program = build_program(build, staged, self.sandbox_config.confined)
            program = replace(with_packages(program, installed), is_trusted=version in self.trusted)
            failure, output, _ = run_job(program, self.sandbox_config, JobLimits(), blames_kills)
            if failure:
                raise CheckError(build_report(build, failure, output, self.snapshots / version))
            for path in (staged, *staged.rglob("*")):
                if path.is_symlink() and path.readlink() == installed.node_modules:
                    path.unlink()
                else:
                    path.chmod(0o700)
            self._publish(staged, folder, Listing(digests_of(staged), build))

    def _publish(self, staged: Path, folder: Path, listing: Listing) -> None:
        """Move the files into place at once, so that no crash leaves half of a bot."""
        mark_in_use(self.snapshots.parent, folder.name)
        with lock_folder(folder.parent), ExitStack() as stack:
            # Another command may have got here first, with a build that differs from ours.
            known = read_listing(folder) if listing.build else listing
            if known and folder.is_dir() and holds(folder, known.files):
                if read_listing(folder) != known:
                    write_listing(folder, known)
                return
            for path in (staged, *staged.rglob("*")):
                path.chmod(0o700)
                descriptor = os.open(path, os.O_RDONLY)
                os.fsync(descriptor)
                os.close(descriptor)
            if folder.exists():
                if listing.build is None:
                    logger.warning("the snapshot %s was damaged, and is now repaired.", folder)
                discarded = stack.enter_context(scratch.temporary(self.sandbox_config.workspace))
                folder.chmod(0o700)
                folder.rename(discarded / folder.name)
            write_listing(folder, listing)
            staged.rename(folder)


def _link_node_modules(folder: Path, installed: Installed) -> None:
    if installed.node_modules:
        with suppress(FileExistsError):
            (folder / "node_modules").symlink_to(installed.node_modules)
