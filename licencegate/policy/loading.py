"""Finding a policy, and folding in what it extends."""

import os
import posixpath
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from licencegate import limits
from licencegate.ecosystems.registry import ECOSYSTEMS
from licencegate.errors import GateError, suggestion
from licencegate.files import watching
from licencegate.files.disk import DiskTree
from licencegate.files.git_index import depth_in_work_tree
from licencegate.files.parsing import load_toml, text_of
from licencegate.files.tree import Tree, join, leads_out, resolve
from licencegate.policy import values
from licencegate.policy.entries import Override, Preset
from licencegate.policy.evaluation import Lists
from licencegate.policy.keys import KEYS, Policy, Rules, Section, field_of, spellings
from licencegate.policy.kinds import Written
from licencegate.policy.subfolder import seen_from, with_entries

FILE_NAMES = ("licencegate.toml", "licensegate.toml")
_DEFAULT = 'the preset "default"'
SECTION_KEYS = ("extends", "path", "ecosystem", *spellings("anywhere", "component"))
TOP_KEYS = ("extends", *spellings("anywhere", "top"), "components")


class _Source(NamedTuple):
    tree: Tree
    path: str
    origin: str


def _presets() -> DiskTree:
    """A wheel carries `policies/` inside the package; a checkout has it beside the package."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    packed = os.path.join(package, "presets")
    return DiskTree(packed if watching.is_folder(packed) else os.path.join(os.path.dirname(package), "policies"))


def preset_names() -> list[str]:
    return [name.removesuffix(".toml") for name in _presets().listing().files]


def _preset(name: str) -> _Source | None:
    name = name.lower()
    return _Source(_presets(), f"{name}.toml", Preset(f'the preset "{name}"')) if name in preset_names() else None


def own_file(tree: Tree, folder: str = "") -> str | None:
    """The file in a folder that holds a policy."""
    listing = tree.listing(folder)
    if found := next(filter(None, map(listing.file, FILE_NAMES)), None):
        return join(folder, found)
    if name := listing.file("pyproject.toml"):
        content = tree.read(file := join(folder, name)) or b""
        if "gate" in text_of(content) and _tool_table(load_toml(content, file)) is not None:
            return file
    return None


def load_policy(tree: Tree, root: str, chosen: str | None = None) -> Policy:
    """`chosen` is a preset's name, or a path from the working folder."""
    if chosen is not None and (preset := _preset(chosen)):
        return _load(preset, ())
    if chosen is not None and not watching.exists(chosen):
        raise GateError(f'the policy "{chosen}" is neither a file nor a preset{suggestion(chosen, preset_names())}')
    # A file in the repository is read through its tree, so that `diff` sees the base's copy of it.
    named = chosen and _from_root(chosen, root)
    for depth in range(depth_in_work_tree(root) + 1):
        folder = "/".join([".."] * depth)
        if (
            (not named or posixpath.dirname(named) == folder)
            and (file := own_file(tree, folder))
            and named in (None, file)
        ):
            return seen_from(_load_file(tree, file), _last_names(root, depth))
    return _load_file(tree, named) if named else load_policy(tree, root, "default")


def load_floor(tree: Tree, root: str, chosen: str) -> Policy:
    """Its paths start at the top of the work tree, whichever folder is scanned."""
    if preset := _preset(chosen):
        floor = _load(preset, ())
    elif watching.exists(chosen):
        file = _from_root(chosen, root)
        # A failed download or checkout leaves such a file, and the company's rules would be lost without a word.
        if not _table(_Source(tree, file, file), ()):
            raise GateError(f'the floor {chosen} sets nothing; for the default rules, write extends = "default"')
        floor = _load_file(tree, file)
    else:
        raise GateError(f'the floor "{chosen}" is neither a file nor a preset')
    return seen_from(floor, _last_names(root, depth_in_work_tree(root)))


def _from_root(path: str, root: str) -> str:
    """`root` is a real path. A link on the way to it is resolved, and one inside the repository is not."""
    names = os.path.abspath(path).split(os.sep)
    ways = ((DiskTree("").real("/".join(names[:at]) + "/").rstrip("/"), names[at:]) for at in range(1, len(names)))
    shared = (way for way in ways if f"{root}/".startswith(f"{way[0]}/"))
    real, rest = max(shared, key=lambda way: len(way[0]), default=(names[0], names[1:]))
    return resolve("", os.path.relpath("/".join([real, *rest]), root))


def _last_names(path: str, count: int) -> str:
    return "/".join(path.split("/")[-count:]) if count else ""


def _load_file(tree: Tree, file: str) -> Policy:
    return replace(_load(_Source(tree, file, file), ()), file=file)


def _tool_table(project: dict[str, Any]) -> object:
    tools = project.get("tool")
    return tools.get("licencegate", tools.get("licensegate")) if isinstance(tools, dict) else None


class _Layer(NamedTuple):
    source: _Source
    table: dict[str, Any]
    chain: tuple[str, ...]
    """The files that extend it, and then itself."""


def _load(source: _Source, chain: tuple[str, ...]) -> Policy:
    return _folded(_layers(source, chain, {}))


def _layers(source: _Source, chain: tuple[str, ...], found: dict[str, _Layer]) -> dict[str, _Layer]:
    """Adds what a file extends, and then the file. One that two files extend is applied once, before both."""
    if source.origin in chain or len(chain) > limits.NESTING:
        raise GateError(f"{chain[0]}: extends goes round in a loop, or on too long, at {source.origin}")
    if source.origin not in found:
        table = _table(source, chain)
        chain = (*chain, source.origin)
        if source.origin != _DEFAULT:
            _extended(table.get("extends", "default"), source, chain, found)
        found[source.origin] = _Layer(source, table, chain)
    return found


def _table(source: _Source, chain: tuple[str, ...]) -> dict[str, Any]:
    content = source.tree.read(source.path)
    if content is None:
        raise GateError(f"{chain[-1] + ': extends: ' if chain else ''}there is no policy file {source.origin or '.'}")
    written: object = load_toml(content, source.origin)
    if posixpath.basename(source.path).lower() == "pyproject.toml":
        written = _tool_table(written) if isinstance(written, dict) else None
        if written is None:
            raise GateError(f"{source.origin} has no [tool.licencegate] table")
    table: dict[str, Any] = _checked(source.origin, values.keyed, written, TOP_KEYS)
    return table


def _extended(value: object, source: _Source, chain: tuple[str, ...], found: dict[str, _Layer]) -> dict[str, _Layer]:
    for item in (value or ["default"]) if isinstance(value, list) else [value]:
        name = _checked(f"{source.origin}: extends", values.text, item)
        path = resolve(posixpath.dirname(source.path), name)
        if (preset := _preset(name)) is None and not any(mark in name for mark in "./\\"):
            raise GateError(f'{source.origin}: extends: there is no preset "{name}"{suggestion(name, preset_names())}')
        _layers(preset or _Source(source.tree, path, path), chain, found)
    return found


def _folded(layers: dict[str, _Layer]) -> Policy:
    rules = Rules()
    sections: dict[str, Section] = {}
    for source, table, chain in layers.values():
        before, rules = rules, _apply(rules, table, source.origin, "")
        if "deny" in table and len(layers) > 2:
            # It replaces the denials of the files that it extends, and not those of a file beside it in a list.
            extends = _layers(source, (), {})
            rules = replace(rules, deny=(*(entry for entry in before.deny if entry.origin not in extends), *rules.deny))
        # An inherited component keeps what it sets itself, and follows this file in the rest.
        sections = {name: replace(s, rules=_rebase(s.rules, before, rules)) for name, s in sections.items()}
        components = table.get("components", {})
        if not isinstance(components, dict):
            raise GateError(f"{source.origin}: components: write each as [components.NAME]")
        sections |= {name: _section(name, item, rules, source, chain) for name, item in components.items()}
        if len({(section.path, section.ecosystem) for section in sections.values()}) < len(sections):
            raise GateError(f"{source.origin}: two components have the same path and ecosystem")

    def bound(entry: Override) -> Override:
        section = sections.get(entry.component or "")
        return replace(entry, place=(section.path, section.ecosystem)) if section else entry

    files = frozenset(layers).union(*(section.files for section in sections.values()))
    placed = (replace(section, rules=with_entries(section.rules, bound)) for section in sections.values())
    return Policy(with_entries(rules, bound), tuple(placed), files=files)


def _section(name: str, item: object, inherited: Rules, source: _Source, chain: tuple[str, ...]) -> Section:
    origin = f"[components.{name}] in {source.origin}"
    table = _checked(origin, values.keyed, item, SECTION_KEYS)
    path = resolve("", _checked(f"{origin}: path", values.text, table.get("path", name)))
    if leads_out(path):
        raise GateError(f'{origin}: path "{path}" is outside the repository')
    ecosystem = None
    if "ecosystem" in table:
        ecosystem = _checked(f"{origin}: ecosystem", values.one_of, table["ecosystem"], list(ECOSYSTEMS))
    for one in ECOSYSTEMS.values():
        if one.configured_by in table and ecosystem not in (None, one.name):
            raise GateError(f'{origin}: {one.configured_by} cannot go with ecosystem = "{ecosystem}"; leave that out')
    files: frozenset[str] = frozenset()
    if "extends" in table:
        extended = _folded(_extended(table["extends"], source, chain, {}))
        inherited, files = _started_from(extended.rules, inherited), extended.files
    return Section(name, path, ecosystem, _apply(inherited, table, origin, path), origin, files=files)


def _started_from(other: Rules, own: Rules) -> Rules:
    """The rules of a component that extends `other`. Facts about the repository, such as its exceptions, still hold."""
    changes: dict[str, Any] = {}
    origins = dict(other.origins)
    for written, key in KEYS.items():
        name = field_of(written)
        if key.through_extends == "joined":
            changes[name] = _joined(getattr(own, name), getattr(other, name))
        elif key.through_extends == "kept":
            changes[name] = getattr(own, name)
        elif key.through_extends == "kept unless set" and other.origins.get(name, _DEFAULT) == _DEFAULT:
            changes[name], origins[name] = getattr(own, name), own.origins.get(name, _DEFAULT)
    # An exact "A WITH E" in `allow` would beat a denied family, so it is not taken over either.
    lists = Lists(own.allow, own.deny)
    allow = (e for e in other.allow if not any(t.exception and lists.evaluate(t).verdict == "denied" for t in e.terms))
    return replace(other, **changes, allow=tuple(allow), origins=origins)


def _joined(earlier: Any, later: Any) -> Any:
    return {**earlier, **later} if isinstance(earlier, dict) else (*earlier, *later)


def _apply(rules: Rules, table: dict[str, Any], origin: str, folder: str) -> Rules:
    changes: dict[str, Any] = {}
    for written, key in spellings("anywhere", "top", "component").items():
        if written in table:
            name = field_of(written)
            value = _checked(f"{origin}: {written}", key.kind.read, Written(table[written], origin, folder))
            joins = key.inherited == "joined" or (key.inherited == "joined in a component" and folder)
            if joins or written.startswith("also-"):
                value = _joined(changes.get(name, getattr(rules, name)), value)
            changes[name] = value
    return replace(rules, **changes, origins={**rules.origins, **dict.fromkeys(changes, origin)})


def _rebase(section: Rules, before: Rules, after: Rules) -> Rules:
    """An inherited component's rules, once the top of the policy has changed from `before` to `after`."""
    changes: dict[str, Any] = {}
    origins = dict(section.origins)
    for name, origin in after.origins.items():
        own, old, new = getattr(section, name), getattr(before, name), getattr(after, name)
        if old == new:
            continue
        if isinstance(own, dict):
            changes[name] = _joined(new, own)
        elif section.origins.get(name) == before.origins.get(name):
            changes[name], origins[name] = new, origin
        elif KEYS[name.replace("_", "-")].inherited != "replaced" and own[: len(old)] == old:
            changes[name] = _joined(new, own[len(old) :])
    return replace(section, **changes, origins=origins)


def _checked(where: str, check: Callable[..., Any], *arguments: object) -> Any:
    try:
        return check(*arguments)
    except ValueError as error:
        raise GateError(f"{where}: {error}") from None
