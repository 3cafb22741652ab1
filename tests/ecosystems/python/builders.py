"""Python manifests and lockfiles."""

import json

from tests.support.repository import distribution

MIT = "License-Expression: MIT"
GPL = "License-Expression: GPL-3.0-only"
ELSEWHERE = "sys_platform == 'nowhere'"


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def document(data):
    return "".join(f"{json.dumps(key)} = {toml(value)}\n" for key, value in data.items())


def pyproject(*requires, name="app", extras=None, dev=(), tool=None, **more):
    more = {key.replace("_", "-"): value for key, value in more.items()}
    project = {"name": name, "version": "1.0", "dependencies": list(requires), "optional-dependencies": extras or {}}
    groups = {"dependency-groups": {"dev": list(dev)}} if dev else {}
    return document({"project": project | more, **groups, "tool": tool or {}})


def installed(name, version="1.0", *, licence=MIT, requires=(), **options):
    return distribution(name, version, licence, *(f"Requires-Dist: {text}" for text in requires), **options)


def uv_entry(name, *needs, version="1.0", source=None, **more):
    edges = [{"name": need} if isinstance(need, str) else need for need in needs]
    source = source or {"registry": "https://registry.example.test/simple"}
    more = {key.replace("_", "-"): value for key, value in more.items()}
    return {"name": name, "version": version, "source": source, "dependencies": edges, **more}


def uv_root(*needs, **more):
    return uv_entry("app", *needs, source={"editable": "."}, **more)


def uv_lock(*entries, **top):
    return document({"version": 1, "revision": 3, **top, "package": list(entries)})


def poetry_lock(*entries, version="2.1"):
    return document({"package": [{"version": "1.0", **one} for one in entries], "metadata": {"lock-version": version}})


def pdm_lock(*entries):
    return document({"package": [{"version": "1.0", **one} for one in entries], "metadata": {"lock_version": "4.5.0"}})


def pylock(*entries, **top):
    return document({"lock-version": "1.0", **top, "packages": [{"version": "1.0", **one} for one in entries]})
