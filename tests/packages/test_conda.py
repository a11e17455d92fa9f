"""Conda's lists of packages, in each form that it writes them."""

import pickle

import pytest

from arena.bots.packages.conda import MAX_TAKEN_WHOLE
from arena.records.packages import PackageRules
from tests.packages.test_needs import listed
from tests.support.command import faults_in
from tests.support.sources import bot

EXPORT = """# platform: linux-64
_libgcc_mutex=0.1=main
mkl_fft=1.3.8=py312h5eee18b_0
numpy=1.26.4=py312hc5e2394_0
numpy-base=1.26.4=py312h0da6c21_0
python=3.12.4=h5148396_1
pytorch=2.3.0=py3.12_cpu_0
snappy=1.1.10=h6a678d5_1
six=1.16.0=pypi_0
"""
ENVIRONMENT = """name: cards
channels: [conda-forge, "https://example.org/channel"]
dependencies:
  - python=3.12
  - conda-forge::numpy=1.26.4
  - libgcc-ng=11.2.0
  - openssl
  - pytorch 2.3.0
  - pip
  - pip:
      - six==1.16.0.*
prefix: C:\\Users\\me\\cards
"""
EXPLICIT = """@EXPLICIT
https://example.org/linux-64/numpy-1.26.4-py312hc5e2394_0.conda#0123abcd
https://example.org/linux-64/ca-certificates-2024.7.2-h06a4308_0.conda
https://example.org/linux-64/pytorch-2.3.0-cpu_py312h1f09096_0.tar.bz2
https://example.org/noarch/six-1.16.0-pyhd3eb1b0_1.conda
"""
TABLE = """# Name    Version    Build    Channel
numpy     1.26.4     py312hc5e2394_0
pytorch   2.3.0      py3.12_cpu_0    pytorch
six       1.16.0     pypi_0    pypi
zlib      1.2.13     h5eee18b_1
"""


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": EXPORT},
        {"requirements.txt": EXPORT.replace("\n", "\r\n").encode("utf-16")},
        {"requirements.txt": EXPLICIT},
        {"requirements.txt": TABLE},
        {"environment.yml": ENVIRONMENT},
        {"Environment.yaml": ENVIRONMENT.encode("utf-16")},
        {
            "environment.yml": "dependencies:"
            + "\n- ".join(EXPORT.split("\n")[:-1]).partition("64")[2]
        },
    ],
    ids=["export", "PowerShell", "explicit", "table", "by hand", "yaml", "env export"],
)
def test_only_pythons_packages_are_taken_by_the_names_that_pip_knows(needs, files):
    found = needs(files)
    assert listed(found) == ["numpy==1.26.4.*", "torch==2.3.0.*", "six==1.16.0.*"]
    assert (found.files, found.warnings) == (tuple(files), ())


def test_pip_freeze_under_conda(needs):
    lines = (
        "joblib @ file:///home/conda/feedstock_root/build_artifacts/joblib_1700000000000/work",
        "mkl-service==2.4.0",
        "numpy @ file:///C:/b/abs_1/croot/numpy_1700000000000/work/dist/"
        "numpy-1.26.4-cp312-cp312-win_amd64.whl#sha256=0123",
        "certifi @ file:///opt/conda/conda-bld/certifi_1700000000000/work/certifi",
        "six==1.16.0",
        "mine @ file:///home/me/work",
    )
    found = needs({"requirements.txt": "\n".join(lines)})
    assert listed(found) == ["joblib", "numpy==1.26.4.*", "certifi", "six==1.16.0"]
    assert [warning[:7] for warning in found.warnings] == ["'mine @"]


@pytest.mark.parametrize(
    ("spec", "need"),
    [
        ("a>=1.2,<2", "a<2,>=1.2"),
        ("a >=1.2,<=2", "a<=2,>=1.2"),
        ("a==1.2", "a==1.2"),
        ("a=1.2.*", "a==1.2.*"),
        ("a=1.2=*cpu*", "a==1.2.*"),
        ("a=2.9.0post0", "a==2.9.0post0"),
        ("a=1.1|1.2", "a"),
        ("librosa", "librosa"),
    ],
)
def test_condas_ranges(needs, spec, need):
    assert listed(needs({"environment.yml": f"dependencies:\n- {spec}"})) == [need]


def test_the_authors_own_version_comes_before_condas(needs):
    environment = "dependencies: [a=1, b=1, {pip: [-r requirements.txt]}]"
    found = needs({"environment.yml": environment, "requirements.txt": "a==2"})
    assert (listed(found), found.warnings) == (["a==2", "b==1.*"], ())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("dependencies:\n- a\n b: [", "not valid YAML (line 3)"),
        ("[" * 5000, "not valid YAML"),
        ("a: \0", "not valid YAML"),
        ("#" * 100_001, "limit of 100,000 characters"),
        ("dependencies: numpy", "no list of `dependencies`"),
        ("dependencies: [{pip: [[a]]}]", "should be a list of requirements"),
        ("dependencies: [../a]", "not one of conda's specifications"),
        ("dependencies: [" + "a" * 5000 + "]", "limit of 1,000 characters"),
        ("dependencies: [{pip: ['a @ https://example.org/a.zip']}]", "never from an address"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_environment_that_cannot_be_used_says_why(needs, content, cause):
    found = needs({"environment.yml": content})
    (warning,) = found.warnings
    assert (cause in warning, listed(found)) == (True, [])


def test_of_a_long_list_only_what_is_used_is_installed(needs):
    names = ["scikit-learn", "pyyaml", "fractions", *(f"p{n}" for n in range(MAX_TAKEN_WHOLE))]
    files = {
        "requirements.txt": "".join(f"{name}=1=py_0\n" for name in names) + "p7\n",
        "bot.py": "import os, yaml as y\nfrom sklearn.tree import x",
        "model.pkl": pickle.dumps(["fractions.inner"]),
    }
    found = needs(files)
    assert listed(found) == ["scikit-learn==1.*", "pyyaml==1.*", "fractions==1.*", "p7"]
    assert len(found.python_limits) == MAX_TAKEN_WHOLE
    assert found.warnings[0].startswith("30 of the 33 packages")


@pytest.mark.slow
def test_condas_versions_hold_where_they_can_and_else_give_way(registry, store, needs):
    def locked(text):
        packages, warnings = store.lock(needs({"requirements.txt": text}), PackageRules())
        return [package.label for package in packages], " ".join(warnings)

    registry.wheel("model", "1.0", requires=["base>=2"])
    registry.wheel("base", "1.0"), registry.wheel("base", "2.0"), registry.wheel("base", "3.0")
    assert locked("model=1.0=py_0\nbase=2.0=py_0") == (["base 2.0", "model 1.0"], "")
    labels, warnings = locked("base=0.5=py_0\nabsent=1=py_0")
    assert labels == ["base 3.0"]
    assert "so base 3.0 is tried in its place. 'absent==1.*' is left out" in warnings
    labels, warnings = locked("model=1.0=py_0\nbase=1.0=py_0")
    assert (labels, "conda list are not used" in warnings) == (["base 3.0", "model 1.0"], True)


@pytest.mark.slow
def test_a_bot_with_a_whole_distribution_plays_and_no_channel_is_asked(registry, elsewhere, arena):
    registry.wheel("model", "1.0", requires=["base"])
    registry.wheel("base", "1.0"), registry.wheel("base", "2.0")
    specs = ["model=1.0", f"{elsewhere.address}::base=1.0", *(f"p{n}=1" for n in range(600))]
    environment = f"channels: ['{elsewhere.address}']\ndependencies:\n- " + "\n- ".join(specs)
    arena.write("ace/environment.yml", environment)
    arena.write("ace/bot.py", bot("import model\nassert __import__('base').VERSION == '1.0'"))
    arena("run", arena.write("cup.toml", 'games = "coch"\nboards = 1\nbots = ["./ace", "passive"]'))
    assert (faults_in(arena), elsewhere.requests) == ([], [])
    assert {path for path in registry.requests if "simple" in path} == {
        *("/simple/model/", "/simple/base/")
    }
