"""Every list of requirements is read or named, however it is spelt, and gets the scope that its name implies."""

import json

import pytest

import licencegate
from licencegate.ecosystems.python.pip_options import PipSources
from licencegate.ecosystems.python.requirements_file import read_requirements
from licencegate.files.disk import DiskTree
from tests.ecosystems.outcomes import scopes, verdicts
from tests.ecosystems.python import builders
from tests.ecosystems.python.builders import GPL, document, installed, pyproject, uv_entry, uv_lock, uv_root
from tests.licences.texts.samples import full_text
from tests.support.repository import SITE, distribution, packages, write

BOTH = {"a 1": "runtime", "b 1": "runtime"}
COMMIT, OTHER = "ab" * 20, "cd" * 20
REPOSITORY = "https://git.example.test/a.git"


def unread(root):
    return [found.file for found in licencegate.audit(root).unread]


@pytest.mark.parametrize(
    ("file", "scope"),
    [
        *((f"requirements{end}", "runtime") for end in (".in", ".lock", "/prod/base.txt", "/a/b/requirements.txt")),
        *((f"requirements-{x}.txt", "runtime") for x in ("no-constraints", "with-constraints", "unconstrained")),
        *((f"requirements-{x}.txt", "runtime") for x in ("doc-converter", "prod-and-dev", "test_production")),
        *((f"{x}/requirements.txt", "runtime") for x in ("services/docs/api", "tests/unit", "constraints")),
        *((file, "runtime") for file in ("dev/requirements-prod.txt", "requirements/prod/test.txt")),
        *((f"requirements{end}", "dev") for end in ("-dev.lock", "-dev.in", "-doc.txt", "/dev/base.txt")),
        *((file, "dev") for file in ("requirements-dev-py311.txt", "docs/requirements/base.txt")),
        ("requirements-test-non-prod.txt", "dev"),
    ],
)
def test_a_list_is_read_once_in_the_scope_of_its_name(tmp_path, file, scope):
    report = licencegate.audit(write(tmp_path, {file: "a==1"}))
    assert [(package.name, package.scope) for package in report.packages] == [("a", scope)]


@pytest.mark.parametrize("file", ["requirements-constraints.txt", "requirements/constraints/py311.txt"])
def test_constraints_install_nothing(tmp_path, file):
    assert list(scopes(write(tmp_path, {"requirements.txt": "a==1", file: "b==1"}))) == ["a 1"]


def test_a_source_list_adds_only_what_its_compiled_file_lacks(tmp_path):
    assert scopes(write(tmp_path, {"requirements.in": "a\nb==1", "requirements.txt": "a==1"})) == BOTH


@pytest.mark.parametrize("folder", ["requirements", "requirements/service"])
def test_a_project_in_a_requirements_folder_is_a_component(tmp_path, folder):
    files = {f"{folder}/pyproject.toml": pyproject("a==1"), "requirements/base.txt": "b==1"}
    assert scopes(write(tmp_path, files)) == BOTH


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements/login/notes.txt", "Login\nA user can sign in.\nA user can sign out."),
        ("chart/requirements.lock", "dependencies:\n- name: redis\ndigest: sha256:00"),
        ("environment.yml", "dependencies: [python, pip, a, cudatoolkit]"),
        ("pyproject.toml", "[tool.pixi.dependencies]\nb = '*'"),
    ],
)
def test_a_list_that_cannot_be_read_is_named(tmp_path, file, text):
    assert unread(write(tmp_path, {"requirements.txt": "a==1", file: text})) == [file]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("deploy/environment-prod.yml", "dependencies:\n  database: {{ host }}"),
        ("app/setup.py", "from distutils.util import strtobool\nlogs.setup(**settings)"),
        ("setup.cfg", "[metadata]\nlicense = 100% ours\n[flake8]\nformat = %(path)s"),
    ],
)
def test_a_file_that_only_has_the_name_of_a_list_adds_nothing(tmp_path, file, text):
    assert list(scopes(write(tmp_path, {"requirements.txt": "a==1", file: text}))) == ["a 1"]


def test_a_damaged_list_in_the_requirements_folder_is_refused(tmp_path):
    with pytest.raises(licencegate.GateError, match=r"prod\.txt, line 1"):
        licencegate.audit(write(tmp_path, {"requirements/prod.txt": "a=1"}))


def test_an_environment_file_beside_a_list_is_judged_on_what_is_installed(tmp_path):
    files = {"requirements-dev.txt": "a", "environment.yml": "dependencies: [python=3.11, a, pip: [--pre -r b.cfg]]"}
    files |= {"b.cfg": "b==1", "environment-test.yml": "dependencies: [pip: [c==1]]"}
    write(tmp_path, files | installed("a", "1", licence=GPL))
    assert scopes(tmp_path) == BOTH | {"c 1": "dev"} and unread(tmp_path) == []


@pytest.mark.parametrize(
    "line",
    [
        "--pre -r b.cfg",
        "-i https://registry.example.test -rb.cfg",
        "--no-binary :all: --requirem='b.cfg'",
        "--pre -e b",
    ],
)
def test_every_option_on_a_line_is_read(tmp_path, line):
    files = {"requirements.txt": line, "b.cfg": "a==1", "b/setup.cfg": "[options]\ninstall_requires = a==1"}
    assert [p.name for p in licencegate.audit(write(tmp_path, files)).components[0].packages] == ["a"]


@pytest.mark.parametrize(
    ("options", "sources"),
    [
        ("--pre -i one --extra-index two", PipSources(("one", "two"))),
        ("--extra-index-url two", PipSources(("", "two"))),
        ("--extra-index-url two\n--index-url=one", PipSources(("one",))),
        ("--no-index -f 'my wheels'\n-i one", PipSources((), True, (("my wheels", "more.cfg"),))),
        ("--trusted-host host.test", PipSources(trusted_hosts=("host.test",))),
    ],
)
def test_index_options_hold_for_the_whole_file_and_its_includes(tmp_path, options, sources):
    write(tmp_path, {"top.cfg": "a\n-r more.cfg\nb", "more.cfg": f"c\n{options}"})
    assert [line.sources._replace(file="") for line in read_requirements(DiskTree(str(tmp_path)), "top.cfg")] == [
        sources
    ] * 3


def test_a_constraint_gives_its_address(tmp_path):
    address = "https://files.example.test/a-1-py3-none-any.whl"
    write(tmp_path, {"top.cfg": "a\n-c limits.cfg", "limits.cfg": f"a @ {address}"})
    ((wanted, *_),) = read_requirements(DiskTree(str(tmp_path)), "top.cfg")
    assert (wanted.url, wanted.pinned) == (address, "1")


def test_an_empty_extra_is_a_plain_install(tmp_path):
    write(tmp_path, {"requirements.txt": "a"} | installed("a", "1", requires=["b==1; extra == ''"]))
    assert scopes(tmp_path) == BOTH


@pytest.mark.parametrize(
    "files",
    [
        {"setup.cfg": "[options]\ninstall-requires =\n a==1\n b==1"},
        {"setup.cfg": "[options]\ninstall_requires = a==1; b==1; python_version > '3'"},
        {"setup.cfg": "[options.extras-require]\nx = a==1\nall =\n %(x)s\n b==1"},
        {"setup.py": "from setuptools import setup as build\nbuild(install_requires=['a==1', 'b==1'])"},
        {"setup.py": "go = setuptools.setup\ngo(install_requires='a==1', extras_require={'x': 'b==1'})"},
        {"setup.py": "if x:\n setup(install_requires=['a==1'])\nelse:\n setup(install_requires=['b==1'])"},
        {"setup.py": "N = ['a==1', 'b==1']\nif x:\n setup(install_requires=N)\nelse:\n setup(install_requires=N)"},
    ],
)
def test_every_spelling_of_setuptools_lists_is_read(tmp_path, files):
    assert scopes(write(tmp_path, files)) == BOTH


@pytest.mark.parametrize(
    "script",
    [
        "from setuptools import setup as build\nbuild(**settings)",
        "from skbuild import setup\nsetup(**settings)",
        "import setuptools, helper\nhelper.run()",
        "setup(install_requires=compute())\nsetup(install_requires=[])",
    ],
)
def test_a_script_that_hides_its_list_is_missing(tmp_path, script):
    assert verdicts(write(tmp_path, {"setup.py": script})) == {"what setup.py requires": "missing"}


def test_the_advice_installs_the_file_that_has_the_requirement(tmp_path):
    script = "setup(install_requires=['a'], extras_require={'cli': ['c'], 'test': []})"
    found = packages(write(tmp_path, {"setup.py": script, "requirements.txt": "b"}))
    assert found["a"].remedy == "pip install --editable ."
    assert found["c"].remedy == "pip install --editable '.[cli]'"
    assert found["b"].remedy == "pip install --requirement requirements.txt"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[dependency-groups]\nProd = [{include-group = 'x'}]\nx = ['a==1.0']\ny = ['b==1.0']"},
        {"pyproject.toml": "[tool.poetry.group]\nproduction.dependencies.a = '1.0'\nx.dependencies.b = '1.0'"},
        {"pyproject.toml": "[tool.pdm.dev-dependencies]\nprod = ['a==1.0']\nx = ['b==1.0']"},
        {"poetry.lock": builders.poetry_lock({"name": "a", "groups": ["prod"]}, {"name": "b", "groups": ["x"]})},
        {
            "uv.lock": uv_lock(
                uv_root(dev_dependencies={"prod": [{"name": "a"}], "x": [{"name": "b"}]}), uv_entry("a"), uv_entry("b")
            )
        },
        {
            "pylock.toml": builders.pylock(
                {"name": "a", "marker": "'prod' in dependency_groups"},
                {"name": "b", "marker": "'x' in dependency_groups"},
            )
        },
    ],
)
def test_a_production_group_is_runtime(tmp_path, files):
    assert scopes(write(tmp_path, files)) == {"a 1.0": "runtime", "b 1.0": "dev"}


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": f"a @ git+{REPOSITORY}@{COMMIT[:10]}#subdirectory=src"},
        {"uv.lock": uv_lock(uv_root("a"), uv_entry("a", source={"git": f"{REPOSITORY}?rev=main#{COMMIT}"}))},
        {"poetry.lock": builders.poetry_lock({"name": "a", "source": {"type": "git", "resolved_reference": COMMIT}})},
        {"pdm.lock": builders.pdm_lock({"name": "a", "git": REPOSITORY, "revision": COMMIT})},
        {"pylock.toml": builders.pylock({"name": "a", "vcs": {"type": "git", "commit-id": COMMIT}})},
        {"Pipfile.lock": {"_meta": {"pipfile-spec": 6}, "default": {"a": {"git": REPOSITORY, "ref": COMMIT}}}},
    ],
    ids=lambda files: next(iter(files)),
)
@pytest.mark.parametrize(("built", "verdict"), [(COMMIT, "allowed"), (OTHER, "missing"), (None, "missing")])
def test_a_git_dependency_is_judged_only_on_its_commit(tmp_path, files, built, verdict):
    origin = {"direct_url.json": json.dumps({"url": REPOSITORY, "vcs_info": {"commit_id": built}})} if built else {}
    assert verdicts(write(tmp_path, files | installed("a", files=origin))) == {"a 1.0": verdict}


def test_an_egg_links_checkout_gives_its_licence_file(tmp_path):
    files = {
        "requirements.txt": f"-e git+{REPOSITORY}#egg=a",
        f"{SITE}/a.egg-link": f"{tmp_path}/.venv/src/a\n.",
        ".venv/src/a/setup.py": "",
        ".venv/src/a/COPYING": full_text("GPL-3.0-only"),
        ".venv/src/a/a.egg-info/PKG-INFO": "Name: a\nVersion: 1\n",
    }
    assert verdicts(write(tmp_path, files)) == {"a 1": "denied"}


@pytest.mark.parametrize(
    "files",
    [
        {"pylock.toml": builders.pylock({"name": "a", "directory": {"path": ".", "subdirectory": "vendor/a"}})},
        {"requirements.txt": "-e file:.#egg=a&subdirectory=vendor/a"},
    ],
)
def test_a_subdirectory_is_the_folder_that_is_judged(tmp_path, files):
    fork = {"vendor/a/pyproject.toml": document({"project": {"name": "a"}}), "vendor/a/COPYING": full_text("GPL-3.0")}
    assert packages(write(tmp_path, files | fork))["a"].verdict == "denied"


def test_a_dev_folder_does_not_stand_for_an_installed_release(tmp_path):
    files = {
        "requirements.txt": "mid",
        "requirements-dev.txt": "-e ./stub",
        "stub/setup.cfg": "[metadata]\nname = leaf",
    }
    files |= distribution("mid", "1", "License: MIT", "Requires-Dist: leaf") | distribution(
        "leaf", "1", "License: GPLv3"
    )
    assert verdicts(write(tmp_path, files)) == {"leaf 1": "denied", "mid 1": "allowed"}


def test_pbrs_extras_are_read(tmp_path):
    write(tmp_path, {"setup.cfg": "[metadata]\nname = app\n[extras]\nfast =\n  a==1\n"})
    assert scopes(tmp_path) == {"a 1": "runtime"}


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"lib/README.md": "Fetched by a script."}, "missing"),
        (
            {
                "lib/pyproject.toml": '[project]\nname = "lib"\nlicense = { file = "TERMS" }',
                "lib/TERMS": full_text("GPL-3.0-only"),
            },
            "denied",
        ),
    ],
)
def test_a_folder_with_no_code_or_with_terms_that_it_points_to_is_not_first_party(tmp_path, files, verdict):
    assert list(verdicts(write(tmp_path, {"requirements.txt": "./lib", **files})).values()) == [verdict]
