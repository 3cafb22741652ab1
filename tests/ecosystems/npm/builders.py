"""npm manifests, installs and lockfiles."""

import json

GPL = "GPL-3.0-only"


def manifest(name="app", version="1.0.0", *, needs=None, dev=None, **more):
    return {"name": name, "version": version, "dependencies": needs or {}, "devDependencies": dev or {}, **more}


def installed(name, version="1.0.0", *, at=None, licence="MIT", **more):
    return {f"{at or f'node_modules/{name}'}/package.json": manifest(name, version, license=licence, **more)}


def link(root, path, target):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).symlink_to(root / target)


def package_lock(root, entries, version=3):
    """With its manifest. A key without a folder stands for one in the top `node_modules`."""
    paths = {path if "/" in path else f"node_modules/{path}": entry for path, entry in entries.items()}
    packages = {path: entry if "link" in entry else {"version": "1.0.0", **entry} for path, entry in paths.items()}
    return {"package.json": root, "package-lock.json": {"lockfileVersion": version, "packages": {"": root, **packages}}}


def yaml(data):
    """JSON is YAML, except that pnpm's reader takes a file that opens with a brace for its JSON format."""
    return "".join(f"{json.dumps(key)}: {json.dumps(value)}\n" for key, value in data.items())


def pnpm_lock(importer, snapshots, packages=None):
    """`importer` has the references of the root's dependencies, by group."""
    root = {group: {name: {"version": to} for name, to in names.items()} for group, names in importer.items()}
    described = {key.partition("(")[0]: {} for key in snapshots} | (packages or {})
    return yaml({"lockfileVersion": "9.0", "importers": {".": root}, "packages": described, "snapshots": snapshots})


def berry_entry(descriptor, resolution=None, version="1.0.0", **more):
    return {descriptor: {"version": version, "resolution": resolution or descriptor, **more}}


def berry_lock(needs, *entries):
    root = berry_entry("app@workspace:.", version="0.0.0-use.local", dependencies=needs)
    return yaml({"__metadata": {"version": 8}, **root, **{key: item for one in entries for key, item in one.items()}})


def classic_entry(header, version="1.0.0", *lines):
    return "".join([f'{header}:\n  version "{version}"\n', *(f"  {line}\n" for line in lines), "\n"])


def bun_lock(root, packages, members=None):
    return {"lockfileVersion": 1, "workspaces": {"": root, **(members or {})}, "packages": packages}
