"""A contest's rules on packages, and whether a lock fits this host."""

import platform
import re
import sys
from collections.abc import Collection, Iterable
from functools import cache

from packaging.tags import Tag, sys_tags
from packaging.utils import canonicalize_name, parse_wheel_filename

from arena.errors import InputError
from arena.records.packages import Package, PackageRules, Registry
from arena.sandbox.program import MEGABYTE

FOR_A_GPU = re.compile(r"nvidia-.*|cuda-.*|triton")

_NODE_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64", "i686": "ia32", "armv7l": "arm"}
_LARGEST_SHOWN = 3


def allows(rules: PackageRules, registry: Registry, name: str) -> bool:
    if rules.allow is None:
        return True
    spelling = canonicalize_name if registry == "python" else str.lower
    return spelling(name) in map(spelling, rules.allow)


def what_is_allowed(rules: PackageRules) -> str:
    if not rules.allow:
        return "this contest allows no packages."
    return f"this contest allows only {', '.join(rules.allow)}, and what that depends on."


def require_allowed(packages: Collection[Package], rules: PackageRules) -> None:
    """Raise an `InputError` if a lock that was made earlier breaks these rules."""
    reached = {(p.registry, p.name) for p in packages if allows(rules, p.registry, p.name)}
    while (
        more := {
            (package.registry, name)
            for package in packages
            if (package.registry, package.name) in reached
            for name in package.depends_on
        }
        - reached
    ):
        reached |= more
    others = [each for each in packages if (each.registry, each.name) not in reached]
    if others:
        names = sorted({each.name for each in others if each.is_asked_for} or {others[0].name})
        raise InputError(f"it uses {', '.join(names)}, but {what_is_allowed(rules)}")
    require_size(packages, rules)


def require_size(packages: Collection[Package], rules: PackageRules) -> None:
    if (total := sum(package.size for package in packages)) > rules.max_mb * MEGABYTE:
        largest = sorted(packages, key=lambda package: -package.size)[:_LARGEST_SHOWN]
        sizes = ", ".join(f"{each.name} {each.size / MEGABYTE:,.1f} MB" for each in largest)
        raise InputError(
            f"its packages unpack to {total / MEGABYTE:,.1f} MB, over the limit of "
            f"{rules.max_mb:,} MB. The largest: {sizes}. "
            + how_to_shrink(each.name for each in largest)
        )


def how_to_shrink(names: Iterable[str]) -> str:
    """Return the advice for a bot whose packages are too large, because of these."""
    if any(name == "torch" or FOR_A_GPU.fullmatch(name) for name in names):
        return (
            "A build for GPUs takes gigabytes, and a bot has no GPU. Export the model to ONNX and "
            "list onnxruntime in place of torch, or ask the organiser for PyTorch's CPU build."
        )
    return "List only what the bot imports in play."


def require_fit(packages: Iterable[Package]) -> None:
    """Raise an `InputError` if a package was locked for another Python or kind of machine."""
    for package in packages:
        if package.registry == "python":
            fits = not _wheel_tags().isdisjoint(parse_wheel_filename(package.file)[3])
        else:
            fits = package.platform in ("", node_platform())
        if not fits:
            raise InputError(
                f"its package {package.label} is locked as {package.file}, which does not fit "
                f"Python {platform.python_version()} on {node_platform()}. Use the Python and the "
                "kind of machine on which it was submitted, or submit it again here."
            )


def node_platform() -> str:
    """Return this host's system and processor as npm names them, such as `linux-x64`."""
    return f"{sys.platform}-{_NODE_PROCESSORS.get(platform.machine(), platform.machine())}"


@cache
def _wheel_tags() -> frozenset[Tag]:
    return frozenset(sys_tags())
