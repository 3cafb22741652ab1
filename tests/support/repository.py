"""Small repositories in real folders, and the command run on them."""

import json
import subprocess
import sys
from pathlib import Path

import licencegate
from tests.licences.texts.samples import full_text

SITE = ".venv/lib/python3.11/site-packages"


def write(root, files):
    """Values are text, bytes, or anything else as JSON."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(root)


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def npm_app(licences, dev=(), version="1.0.0"):
    """A locked and installed app. `licences` maps each direct dependency to what it declares, or to None."""
    root = {
        "name": "app",
        "dependencies": {name: version for name in licences if name not in dev},
        "devDependencies": dict.fromkeys(dev, version),
    }
    locked, files = {"": root}, {"package.json": root}
    for name, licence in licences.items():
        locked[f"node_modules/{name}"] = {"version": version, **({"dev": True} if name in dev else {})}
        declared = {"license": licence} if licence else {}
        files[f"node_modules/{name}/package.json"] = {"name": name, "version": version, **declared}
    return {**files, "package-lock.json": {"lockfileVersion": 3, "packages": locked}}


def distribution(name, version="1.0", *headers, files=(), site=SITE):
    """An installed distribution. `headers` are lines of METADATA, and `files` are paths in its dist-info."""
    info = f"{site}/{name.replace('-', '_')}-{version}.dist-info"
    lines = ["Metadata-Version: 2.4", f"Name: {name}", f"Version: {version}", *headers]
    return {f"{info}/METADATA": "\n".join(lines) + "\n\n", **under(info, dict(files))}


def go_app(licences, version="v1.0.0"):
    """A vendored program that imports `example.test/NAME` for each name. `licences` maps each to an SPDX id."""
    paths = {f"example.test/{name}": licence for name, licence in licences.items()}
    files = {
        "go.mod": "module example.test/app\n\ngo 1.24\n\n" + "".join(f"require {path} {version}\n" for path in paths),
        "main.go": "package main\n\n" + "".join(f'import _ "{path}"\n' for path in paths) + "\nfunc main() {}\n",
        "vendor/modules.txt": "".join(f"# {path} {version}\n## explicit; go 1.24\n{path}\n" for path in paths),
    }
    for path, licence in paths.items():
        files |= {f"vendor/{path}/code.go": "package code\n", f"vendor/{path}/LICENSE": full_text(licence)}
    return files


def packages(root, **options):
    """The report's packages, by name."""
    return {package.name: package for package in licencegate.audit(root, **options).packages}


def gate(*arguments, **options):
    """Runs the real command, and fails the test if it crashes."""
    command = [sys.executable, "-m", "licencegate", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
    assert "Traceback" not in done.stderr and "stopped by" not in done.stderr, done.stderr
    return done


def git(root, *arguments):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.test", "-c", "init.defaultBranch=main"]
    command = ["git", "-C", str(root), *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
