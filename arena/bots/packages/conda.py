"""Conda's lists of packages, read as requirements for the registry that pip uses."""

import re
from collections.abc import Collection

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from arena.bots.packages.specs import MAX_SPEC_LENGTH, PythonNeed, python_need
from arena.errors import InputError
from arena.languages.bot_files import BotFiles
from arena.languages.python import imported_modules

MAX_TAKEN_WHOLE = 30
"""Of a longer list, only what the bot uses is installed. Anaconda's own has hundreds."""

_NAME = r"(?P<name>\w[\w.-]*)"
_FORMS = (
    # `pip freeze` names the folder in which conda built a package, and sometimes its wheel.
    rf"{_NAME} @ file://(?=\S*+$)(?=.*(?:croot|bld/|feedstock_root|_\d{{10}}))\S*/work"
    r"(?:(?:/\S*)?/[^/-]++-(?P<version>\d[^/-]*+)-[^/]*\.whl\S*|/\S*)?",
    # `conda list --explicit` gives addresses, of which only the file's name is read.
    rf"\w+://\S*/{_NAME}-(?P<version>[^/-]+)-(?P<build>[^/-]+)\.(?:conda|tar\.bz2)(?:#\S*)?",
    # `conda list --export` and `conda env export`
    rf"{_NAME}=(?P<version>[\w.*+!]+)=(?P<build>[\w.*+]+)",
    # `conda list`
    rf"{_NAME} +(?P<version>\d[\w.+!]*) +(?P<build>\w[\w.+]*)(?: +\S+)?",
)
_BY_HAND = re.compile(
    r"(?:\S*::)?(?P<name>\w[\w.-]*+) *+"
    r"(?P<version>[<>=!~]*+ *+[\w.*+!]++(?:[,|][<>=!~]*+[\w.*+!]++)*+)?"
    r"(?:[= ]++(?P<build>[\w.*+]+))?"
)
# Conda also installs Python, itself and C libraries. The registry has strangers' packages under
# some of these names, and hundreds of megabytes that no wheel needs under others.
_NOT_FOR_PIP = re.compile(
    r"python|python-abi|pip|(?:ana)?conda(?:-.*)?|lib(?!rosa|cst|sass|clang|svm).*|mkl.*|intel-.*"
    r"|tbb.*|(?:open)?blas|nomkl|cuda.*|cudnn|cpuonly|pytorch-(?:cuda|mutex)|vc|vc\d+-.*|vs20.*|ucrt"
    r"|m2w64-.*|msys2-.*|ld-impl-.*|llvm-openmp|ca-certificates|openssl|sqlite|tk|xz|zlib|zstd"
    r"|bzip2|lz4-c|readline|ncurses|expat|icu|jpeg|freetype|yaml|zeromq|qt\d?(?:-main)?|xorg-.*"
    r"|git|make|gcc.*|gxx.*|nodejs|ffmpeg|graphviz"
)
_IN_THE_REGISTRY = {
    **dict.fromkeys(("pytorch", "pytorch-cpu", "pytorch-gpu"), "torch"),
    **dict.fromkeys(("opencv", "py-opencv"), "opencv-python-headless"),
    **dict.fromkeys(("py-xgboost", "py-xgboost-cpu"), "xgboost"),
    **{f"{name}-base": name for name in ("numpy", "matplotlib", "seaborn", "tensorflow")},
    **{f"python-{name}": name for name in ("tzdata", "graphviz", "flatbuffers", "fastjsonschema")},
    **{f"{name}-python": name for name in ("msgpack", "brotli")},
    "pytables": "tables",
    "dask-core": "dask",
}
_MODULES = {
    "scikit-learn": "sklearn",
    "scikit-image": "skimage",
    "pillow": "pil",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "protobuf": "google",
    "attrs": "attr",
}
_PICKLES = (".pkl", ".pickle", ".joblib", ".sav", ".pt", ".pth")
_MOST_PICKLES = 20


def written_by_conda(line: str) -> re.Match[str] | None:
    if len(line) > MAX_SPEC_LENGTH:
        return None
    return next(filter(None, (re.fullmatch(form, line) for form in _FORMS)), None)


def conda_need(line: str) -> PythonNeed | None:
    """Return what one of conda's specifications asks for, or None if that is not for Python."""
    spec = written_by_conda(line) or _BY_HAND.fullmatch(line[: MAX_SPEC_LENGTH + 1])
    if not spec:
        raise InputError("it is not one of conda's specifications. Write one as in: numpy=2.1")
    build = spec.groupdict().get("build") or "*"
    if spec["name"].startswith("_") or not ("py" in build or "*" in build):
        return None
    name = canonicalize_name(spec["name"])
    need = None if _NOT_FOR_PIP.fullmatch(name) else python_need(_IN_THE_REGISTRY.get(name, name))
    return need and need._replace(versions=_versions(spec["version"] or ""), is_from_conda=True)


def in_conda_list(need: PythonNeed) -> PythonNeed | None:
    """Return the need for a line in pip's own form, which `pip freeze` mixes with conda's."""
    if not need.versions:  # Only a person writes that.
        return need
    return None if need.name.startswith(("mkl", "conda")) else need._replace(is_from_conda=True)


def _versions(given: str) -> SpecifierSet:
    if re.fullmatch(r"=? *[0-9]+(\.[0-9]+)*(\.?\*)?", given):  # For conda, 1.2 includes 1.2.3.
        given = f"=={given.strip('= .*')}.*"
    elif re.match(r"=? *[0-9]", given):
        given = f"=={given.strip('= ')}"
    try:
        return SpecifierSet("" if "===" in given else given)
    except InvalidSpecifier:
        return SpecifierSet()


def used_by(files: BotFiles, names: Collection[str]) -> set[str]:
    """Return those of these packages that a bot imports, or that one of its pickles names."""
    words = imported_modules(files)
    for file in [file for file in files.own if file.suffix.lower() in _PICKLES][:_MOST_PICKLES]:
        words.update(re.findall(r"\b([a-z]\w{2,40})\.\w", files.text(file), re.ASCII))
    modules = set(map(canonicalize_name, words))
    return {name for name in names if not modules.isdisjoint(_modules_of(name))}


def _modules_of(name: str) -> tuple[str, ...]:
    """Return the names by which a package is likely to be imported."""
    bare = re.sub(r"^(?:python-|py-?)|-(?:python|py|cpu|gpu|ce)$", "", name)
    return name, bare, _MODULES.get(name, name)
