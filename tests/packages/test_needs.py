"""Reading the files in which a bot lists its packages."""

import sys

import pytest
from hypothesis import given, strategies

from arena.bots.packages.need_files import MAX_WARNINGS
from arena.bots.packages.specs import python_need
from arena.errors import InputError

FREEZE = "# made by pip freeze\nnumpy==2.1.0\nScikit_Learn>=1.5  # the model\n"
HASH = "--hash=sha256:" + "0" * 64


def listed(needs):
    return [str(need) for need in (*needs.python, *needs.npm)]


@pytest.mark.parametrize(
    "content",
    [
        FREEZE,
        FREEZE.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + FREEZE.encode("utf-16-be"),
        FREEZE.encode("utf-8-sig"),
        FREEZE.replace("model", "modèle").encode("cp1252"),
        "numpy \\\r\n  ==2.1.0\r\n  # via x\r\nscikit.learn >= 1.5 \\",
        "numpy==2.1.0; python_version >= '3'\nscikit-learn>=1.5\npywin32; sys_platform == 'win32'",
        FREEZE + "Trick_Arena[rl]==9\ntrickarena\ntrick-arena @ file:///home/me/trick-arena",
        FREEZE + "-e git+https://example.org/a.git@1f#egg=trick_arena\n-e ../trick-arena/",
    ],
)
def test_requirements_as_people_save_them(needs, content):
    found = needs({"Requirements.TXT": content})
    assert listed(found) == ["numpy==2.1.0", "scikit-learn>=1.5"]
    assert (found.files, found.warnings) == (("Requirements.TXT",), ())


def test_hashes_are_passed_over_with_a_warning(needs):
    found = needs({"requirements.txt": f"numpy==2.1.0 \\\r\n  {HASH} \\\r\n  {HASH}\r\nsix"})
    assert listed(found) == ["numpy==2.1.0", "six"]
    assert ["hashes" in warning for warning in found.warnings] == [True]


def test_a_bot_that_lists_nothing_needs_nothing(needs):
    assert not needs({"requirements.txt": "trick-arena\n", "package.json": {"name": "bot"}})
    assert needs({"requirements.txt": "six"})


@pytest.mark.parametrize(
    "line",
    [
        "numpy @ https://example.org/numpy-1-py3-none-any.whl",
        "numpy @ file:///home/me/numpy",
        "https://example.org/x.tar.gz",
        "git+ssh://example.org/x",
        "./vendor/x",
        "x-1.0-py3-none-any.whl",
        "x===../../y",
        "-e .",
        "-i https://example.org/simple",
        "--extra-index-url=https://example.org",
        "--find-links .",
        "-r ../outside.txt",
        "-r https://example.org/more.txt",
        "x --global-option=y",
        "pip install numpy",
        "x; os_name ~= 'a'",
        "x; " + "(" * 480 + "os_name=='a'" + ")" * 479,
        "x" * 5000,
        "\x1b[2Jx",
    ],
    ids=lambda line: ascii(line[:30]),
)
def test_a_line_that_is_no_name_and_version_costs_only_itself(needs, tmp_path, line):
    (tmp_path / "outside.txt").write_text("secret")
    found = needs({"requirements.txt": f"{line}\nsix\n"})
    assert listed(found) == ["six"]
    (warning,) = found.warnings
    assert "in requirements.txt, is left out" in warning
    assert warning.isprintable()


@given(strategies.text("ax1.*=<~!@/[](),;'\" -+", max_size=12))
def test_what_reaches_pip_has_no_slash_space_or_leading_dash(text):
    try:
        need = str(python_need("a" + text))
    except InputError:
        return
    assert not set(need) & set("/@ ;")


def test_included_files_and_constraints(needs):
    found = needs(
        {
            "requirements.txt": "-r more\\Base.txt\n--constraint=pins.txt\na",
            "more/base.txt": "b[Fast]\n-r ../requirements.txt",
            "pins.txt": "c<2",
        }
    )
    assert (listed(found), found.python[0].extras) == (["b", "a"], {"fast"})
    assert [str(each) for each in found.python_limits] == ["c<2"]
    assert (found.files, found.warnings) == (("requirements.txt", "more/base.txt", "pins.txt"), ())


def test_the_limits_on_files_and_warnings(needs):
    assert "limit of 1 MB" in needs({"requirements.txt": "#" * 2**20 + "\n"}).warnings[0]
    chain = {f"{number}.txt": f"-r {number + 1}.txt" for number in range(30)}
    assert "limit is 20 files" in needs({"requirements.txt": "-r 0.txt", **chain}).warnings[0]
    many = needs({"requirements.txt": "".join(f"./{number}\n" for number in range(100))})
    assert len(many.warnings) == MAX_WARNINGS + 1


def test_pyproject_with_poetry_and_uv(needs):
    text = """
        [project]
        dependencies = ["a>=1", "trick-arena", "mine"]
        [tool.uv.sources]
        mine = { path = "../mine" }
        [tool.poetry.dependencies]
        python = "^3.11"
        b = "^1.2.3"
        c = "^0.2"
        d = { version = "~1.2.3", extras = ["x"] }
        e = "*"
        f = "1.5"
        g = [{ version = "1", python = "<3.0" }, { version = ">= 2, < 3", python = "^3.8" }]
        h = { version = "1", optional = true }
        i = { git = "https://example.org/i" }
        j = "1 || 2"
    """
    found = needs({"pyproject.toml": text})
    assert listed(found) == [
        *("a>=1", "b<2,>=1.2.3", "c<0.3,>=0.2", "d<1.3,>=1.2.3", "e", "f==1.5", "g<3,>=2")
    ]
    assert [warning.split("'")[1] for warning in found.warnings] == ["mine", "i", "j"]


@pytest.mark.parametrize(
    ("python", "applies"),
    [
        ("{}", True),
        ("=={}", True),
        ("3", True),
        ("2.7 || {}", True),
        ("!={}", False),
        ("3.1", False),
    ],
)
def test_poetrys_python_means_all_of_its_releases(needs, python, applies):
    python = python.format("{}.{}".format(*sys.version_info))
    text = f'[tool.poetry.dependencies]\npython = "3.1"\na = {{version = "1", python = "{python}"}}'
    found = needs({"pyproject.toml": text})
    assert (listed(found), found.warnings) == (["a==1"] * applies, ())


def test_a_package_with_a_source_comes_from_the_registry(needs):
    text = """
        [project]
        dependencies = ["a", "B_b", "c", "d", "e", "own"]
        [tool.uv.sources]
        a = { index = "pypi" }
        b-b = [{ index = "cpu", marker = "sys_platform == 'linux'" }, { index = "gpu" }]
        c = { git = "https://example.org/c" }
        d = { path = "wheels/d-1-py3-none-any.whl" }
        own = { workspace = true }
        [tool.poetry.dependencies]
        f = { version = "1", source = "PyPI" }
        g = { version = "1", source = "cpu" }
    """
    found = needs({"pyproject.toml": text})
    assert listed(found) == ["a", "b-b", "c", "d", "e", "f==1", "g==1"]
    assert [warning.split("'")[1] for warning in found.warnings] == ["b-b", "c", "d", "own", "g"]


def test_a_frozen_library_for_gpus_only_limits_its_version(needs):
    found = needs({"requirements.txt": "nvidia-cublas-cu12==12.1\ntorch==2.3\ntriton==2.3"})
    assert (listed(found), len(found.python_limits)) == (["torch==2.3"], 2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", "[project"),
        ("pyproject.toml", "[project]\ndependencies = 3"),
        ("pyproject.toml", "a = " + "[" * 5000),
        ("package.json", "{,}"),
        ("package.json", "[" * 100_000),
        ("package.json", "[]"),
        ("package.json", '{"dependencies": ["a"]}'),
        *((name, "") for name in ("Pipfile", "environment.yml", "setup.py", ".npmrc", "uv.lock")),
        ("requirement.txt", "numpy"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_used_is_named(needs, name, content):
    found = needs({name: content})
    (warning,) = found.warnings
    assert warning.startswith(f"'{name}' is ")
    assert not found


@pytest.mark.parametrize(
    ("name", "versions"),
    [
        *(("a", spec) for spec in ("https://example.org/a.tgz", "git+ssh://example.org/a")),
        *(("a", spec) for spec in ("file:../a", "user/repo", "npm:b@1", "..", "~/a", "b.tgz", 1)),
        *(("a", spec) for spec in ("workspace:*", "1.0.0-b.tar.gz", "git@example.org:a")),
        *((name, "1") for name in ("a.tgz", "a/b", "-x", "../a", "@a/..", "", "a@b", ".bin")),
    ],
)
def test_an_npm_dependency_that_is_no_name_and_range_costs_only_itself(needs, name, versions):
    found = needs({"package.json": {"dependencies": {name: versions, "@s/ok": ">=1 <2 || 3.x"}}})
    assert (listed(found), len(found.warnings)) == (["@s/ok@>=1 <2 || 3.x"], 1)
    more = needs({}).with_npm({name: versions, "ok": ""})
    assert (listed(more), len(more.warnings)) == (["ok@*"], 1)


def test_a_lock_file_gives_versions_only_while_it_is_current(needs):
    versions = {"a": "1.2.0", "b": "1.2.0", "c": "https://example.org/c.tgz"}
    locked = {f"node_modules/{name}": {"version": each} for name, each in versions.items()}
    locked[""] = {"dependencies": dict.fromkeys("abc", "^1")}
    package = {"dependencies": {"a": "^1", "b": "^2", "c": "^1"}, "devDependencies": {"d": "1"}}
    found = needs({"package.json": package, "package-lock.json": {"packages": locked}})
    assert listed(found) == ["a@1.2.0", "b@^2", "c@^1"]
    assert listed(found.with_npm({"a": "*", "e": "5"})) == [*listed(found), "e@5"]
