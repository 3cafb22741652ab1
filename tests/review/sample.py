"""A git repository with all three ecosystems, and the steps of a change to it."""

import json
import shutil

from tests.licences.texts.samples import MIT
from tests.support.repository import distribution, gate, git, go_app, npm_app, under, write

IGNORED = {".gitignore": ".venv/\nnode_modules/\n"}


def python_app(licences, version="1.0"):
    files = {"requirements.txt": "".join(f"{name}=={version}\n" for name in licences)}
    for name, licence in licences.items():
        files |= distribution(name, version, f"License-Expression: {licence}")
    return files


def npm_lock(direct, locked):
    """Nothing is installed. `locked` maps a path under node_modules to (version, licence, its dependencies...)."""
    root = {"name": "app", "dependencies": dict.fromkeys(direct, "*")}
    entries = {
        f"node_modules/{path}": {"version": version, "license": licence, "dependencies": dict.fromkeys(needs, "*")}
        for path, (version, licence, *needs) in locked.items()
    }
    return {"package.json": root, "package-lock.json": {"lockfileVersion": 3, "packages": {"": root, **entries}}}


def commit(root, files=(), remove=()):
    for name in remove:
        shutil.rmtree(root / name) if (root / name).is_dir() else (root / name).unlink()
    write(root, {**IGNORED, **dict(files)})
    git(root, "init", "--quiet")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", "A change")
    return root


def three_parts(root):
    """`paramiko`, in `api`, is denied. `origin/main` is HEAD, which has a parent."""
    commit(root, {"LICENSE": MIT})
    commit(
        root,
        {
            **under("api", python_app({"paramiko": "LGPL-2.1-only", "requests": "Apache-2.0"})),
            **under("server", go_app({"router": "MIT", "retired": "ISC"})),
            **under("web", npm_app({"jszip": "MIT OR GPL-3.0-or-later", "linter": "GPL-3.0-only"}, dev=["linter"])),
        },
    )
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    return root


def diff(root, base="HEAD", *arguments):
    done = gate("diff", "--base", base, "--format", "json", *arguments, cwd=root)
    assert done.returncode in (0, 1), done.stderr
    review = json.loads(done.stdout)
    assert review["passed"] == (done.returncode == 0)
    return review


def new_problems(review):
    return [entry["name"] for entry in (*review["added"], *review["changed"]) if entry["new_problem"]]


def changed_on_a_branch(root):
    three_parts(root)
    git(root, "switch", "--quiet", "--create", "plan")
    policy = """
        require-reasons = true
        [[exceptions]]
        package = "paramiko"
        licence = "LGPL"
        reason = "Imported unmodified."
        [reasons]
        slugs = "Makes page addresses."
    """
    api = {
        "requirements.txt": "paramiko==1.0\nrequests==2.0\nslugs==1.0\n",
        **distribution("requests", "2.0", "License-Expression: Apache-2.0"),
        **distribution("slugs", "1.0", "License-Expression: MIT", "Requires-Dist: unidecode"),
        **distribution("unidecode", "1.4", "License-Expression: GPL-2.0-or-later"),
    }
    server = go_app({"router": "MPL-2.0", "queue": "MIT"}, version="v1.1.0")
    web = npm_app({"jszip": "MIT OR GPL-3.0-or-later", "linter": "GPL-3.0-only"})
    files = {"licencegate.toml": policy, **under("api", api), **under("server", server), **under("web", web)}
    return commit(root, files, ["server/vendor", "api/.venv/lib/python3.11/site-packages/requests-1.0.dist-info"])
