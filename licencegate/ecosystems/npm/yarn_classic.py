"""The `yarn.lock` of Yarn 1, which looks like YAML and is not."""

import re
from typing import Any

from licencegate.ecosystems.graph import Entry, PinnedFile
from licencegate.ecosystems.npm.manifest import (
    Requirement,
    clean_version,
    commit_in,
    local_path,
    requirements,
    split_at_sign,
)
from licencegate.ecosystems.npm.workspace import Workspace
from licencegate.errors import GateError
from licencegate.files.parsing import refuse_conflict, text_of, unknown_version

_WORD = r'"[^"]*+"|[^\s",]++'
_PATTERN = re.compile(_WORD)
_FIELD = re.compile(rf'({_WORD}) ++("[^"]*+"|[^"]++)')


def read(content: bytes, file: str, workspace: Workspace) -> None:
    text = text_of(content)
    refuse_conflict(text, file)
    if (header := re.search(r"^# yarn lockfile v(\S+)", text, re.MULTILINE)) and header[1] != "1":
        raise unknown_version(file, header[1])
    blocks = _parse(text, file)
    keys: dict[str, str] = {}
    for patterns, item in blocks:
        key = f"{file}:{patterns[0]}"
        workspace.graph[key] = _entry(patterns, item, file, workspace)
        keys.update(dict.fromkeys(patterns, key))
    in_folder = {workspace.graph[key].folder: key for key in keys.values()}

    def target(wanted: Requirement, start: str | None) -> str | None:
        if start is not None and (path := local_path(wanted.range)):
            return in_folder.get(workspace.path(path, start))
        return keys.get(f"{wanted.label}@{wanted.range}") or workspace.member_for(wanted)

    needs = [(keys[patterns[0]], None, list(requirements(item, with_dev=False))) for patterns, item in blocks]
    for source, folder, listed in (*needs, *((k, e.folder, []) for k, e in list(workspace.graph.members()))):
        for wanted in listed if folder is None else workspace.requirements(folder):
            if not wanted.peer:
                workspace.connect(source, wanted, target(wanted, folder), file, here=workspace.surely_here(wanted))


def _entry(patterns: list[str], item: dict[str, Any], file: str, workspace: Workspace) -> Entry:
    wanted = [Requirement(*split_at_sign(pattern)) for pattern in patterns]
    folder = local_path(wanted[0].range)
    address, _, fragment = item.get("resolved", "").partition("#")
    checksum = item.get("integrity") or (f"sha1:{fragment}" if fragment else None)
    return Entry(
        next((found.real[0] for found in wanted if found.real[0] != found.label), wanted[0].label),
        clean_version(item["version"]),
        file,
        folder=None if folder is None else workspace.path(folder),
        archives=(PinnedFile(address or None, checksum),),
        unpublished=folder is not None or address.startswith("git"),
        commit=commit_in(item.get("resolved", "")),
    )


def _parse(text: str, file: str) -> list[tuple[list[str], dict[str, Any]]]:
    blocks: list[tuple[list[str], dict[str, Any]]] = []
    nested: dict[str, str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        depth = len(line) - len(line.lstrip())
        field = _FIELD.fullmatch(content)
        if depth == 0 and content.endswith(":") and (patterns := _PATTERN.findall(content[:-1])):
            blocks.append(([pattern.strip('"') for pattern in patterns], {}))
            nested = None
        elif blocks and 0 < depth <= 2 and content.endswith(":") and not field:
            nested = blocks[-1][1][content[:-1].strip('"')] = {}
        elif blocks and field and depth and (depth <= 2 or nested is not None):
            (nested if depth > 2 and nested is not None else blocks[-1][1])[field[1].strip('"')] = field[2].strip('"')
        else:
            raise GateError(f"{file}, line {number}: this is not a line of a Yarn lockfile; is it cut short?")
    return blocks
