"""pip's requirements files."""

import posixpath
import re
from codecs import BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.graph import too_many
from licencegate.ecosystems.python.names import python_name
from licencegate.ecosystems.python.pip_options import PipSources, split_line
from licencegate.ecosystems.python.requirement import (
    ARCHIVES,
    Requirement,
    extra_names,
    parse_requirement,
    pin_in,
    release_in,
)
from licencegate.errors import GateError
from licencegate.files.addresses import file_path
from licencegate.files.parsing import refuse_conflict, text_of
from licencegate.files.tree import Tree, resolve

_LINES_SAMPLED = 20
_COMMENT = re.compile(r"(?:^|\s)#")
_LOCATION = re.compile(r"[\w+]+://|file:|[./\\~]|[A-Za-z]:[\\/]|\$\{|[\w.-]+[/\\]")
_HASH_IN_ADDRESS = re.compile(r"[#&](md5|sha1|sha224|sha256|sha384|sha512)=([^&\s;]+)")
_VIA = re.compile(r"#\s*via\b(.*)|#\s{2,}(\S.*)")


class Line(NamedTuple):
    requirement: Requirement
    file: str
    hashes: tuple[str, ...]
    via: list[str]
    """What a compiled file's comments say needs it."""
    sources: PipSources = PipSources()


def read_requirements(tree: Tree, file: str, text: str | None = None) -> list[Line]:
    """The lines of a file and of those that it includes. `text` is for a list that is kept inside another file."""
    reader = _Reader(tree)
    reader.read(file, (), text, constraining=False)
    # A constraint installs nothing, but it gives the version or the address of what something else asks for.
    limiting = [line for line in reader.constraints if line.requirement.pinned or line.requirement.url]
    limits_by_name = {line.requirement.name: line for line in limiting if not line.requirement.marker}
    sources = reader.sources._replace(elsewhere=tuple(one.requirement.name for one in limiting if one.requirement.url))
    lines = []
    for line in reader.lines:
        wanted, hashes = line.requirement, line.hashes
        if wanted.name in limits_by_name and not wanted.url:
            limit, hashes = limits_by_name[wanted.name].requirement, hashes or limits_by_name[wanted.name].hashes
            specifier = wanted.specifier if wanted.pinned or not limit.pinned else limit.specifier
            wanted = wanted._replace(specifier=specifier, url=limit.url)
        lines.append(line._replace(requirement=wanted, hashes=hashes, sources=sources))
    return lines


def _decoded(content: bytes) -> str:
    """pip knows the byte-order marks of UTF-32 too."""
    return content.decode("utf-32", "replace") if content.startswith((BOM_UTF32_LE, BOM_UTF32_BE)) else text_of(content)


def is_list(content: bytes, file: str) -> bool:
    """Whether most of its lines are pip's. Notes and other tools' files can have the name of a requirements file."""
    text = _decoded(content)
    refuse_conflict(text, file)
    balance = 0
    for line in islice(filter(None, (line for _, line, _ in _logical_lines(text))), _LINES_SAMPLED):
        try:
            if wanted := split_line(line)[0]:
                parse_line(wanted)
            balance += 1
        except ValueError:
            balance -= 1
    return balance >= 0


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._done: set[tuple[str, bool]] = set()
        self.lines: list[Line] = []
        self.constraints: list[Line] = []
        self.sources = PipSources()

    def read(self, file: str, chain: tuple[str, ...], text: str | None = None, *, constraining: bool) -> None:
        """`chain` has the files that led to this one."""
        if file in chain or len(chain) > limits.NESTING:
            raise GateError(f"{chain[0]} includes {file} in a loop")
        if (file, constraining) in self._done:
            return
        self._done.add((file, constraining))
        if text is None:
            content = self._tree.read(file)
            if content is None:
                raise GateError(f"{chain[-1]} includes {file}, which is not there" if chain else f"{file} is not there")
            refuse_conflict(text := _decoded(content), file)
        last: Line | None = None
        for number, line, comment in _logical_lines(text):
            try:
                last = self._add(line, (*chain, file), constraining=constraining) or last
            except ValueError as error:
                raise GateError(f"{file}, line {number}: {error}") from None
            via = _VIA.match(comment)
            if last and via and (via[1] is not None or last.via):
                # A bare `# via` adds an empty name, which shows that the comments below it continue the list.
                last.via.extend(name.strip() for name in (via[1] if via[1] is not None else via[2]).split(","))

    def _add(self, text: str, chain: tuple[str, ...], *, constraining: bool) -> Line | None:
        file = chain[-1]
        wanted, options = split_line(text)
        if wanted or "--editable" in options:
            in_address = map(":".join, _HASH_IN_ADDRESS.findall(wanted))
            line = Line(parse_line(text), file, (*options.get("--hash", ()), *in_address), [])
            (self.constraints if constraining else self.lines).append(line)
            if len(self.lines) + len(self.constraints) > limits.ENTRIES:
                raise too_many(file)
            return line
        # pip follows only the first include on a line. Following all of them can hide nothing.
        includes = [(name, path) for name in ("--requirement", "--constraint") for path in options.get(name, ())]
        for name, written in includes:
            path = file_path(written) or written
            if "://" not in path and "${" not in path:
                self.read(resolve(posixpath.dirname(file), path), chain, constraining=name == "--constraint")
            elif name == "--requirement":
                raise ValueError("it includes a file that cannot be read offline")
            else:
                self.sources = self.sources._replace(unread=True)
        # pip ignores an index option beside an include, as it does one beside a requirement.
        if options and not includes:
            self.sources = self.sources.after(options, file)
        return None


def _logical_lines(text: str) -> Iterator[tuple[int, str, str]]:
    held: list[str] = []
    for number, line in enumerate([*text.splitlines(), ""], 1):
        # A backslash continues a line even if spaces follow it, unless the line has a comment.
        line = line if "#" in line else line.rstrip()
        if line.endswith("\\") and not line.lstrip().startswith("#"):
            held.append(line[:-1])
            continue
        whole = "".join([*held, " " if line.startswith("#") else "", line])
        start = match.start() if (match := _COMMENT.search(whole)) else len(whole)
        yield number - len(held), whole[:start].strip(), whole[start:].strip()
        held = []


def parse_line(text: str) -> Requirement:
    """A requirement, a path or an address. The name is empty where the line does not give one."""
    text, options = split_line(text)
    is_editable = not text and "--editable" in options
    text = options["--editable"][0] if is_editable else text.strip()
    location, _, marker = re.sub(r"\s*;\s", "; ", text).partition("; ")
    is_bare_path = (is_editable or location.lower().endswith(ARCHIVES)) and "@" not in location
    if not text or not (is_bare_path or _LOCATION.match(text)):
        return parse_requirement(text, strict=True)
    location, _, fragment = location.partition("#")
    inner = re.search(r"subdirectory=([^&\[]+)", fragment)
    egg = re.search(r"egg=([\w.-]+)(?:\[([^\]]*)\])?", fragment)
    location, _, extras = location.removesuffix("]").rpartition("[") if location.endswith("]") else (location, "", "")
    name = python_name(egg[1]) if egg else release_in(location)[0]
    wanted_extras = extra_names((extras or (egg and egg[2]) or "").split(","))
    address = (location or ".") + (f"#{inner[0]}" if inner and not location.lower().endswith(ARCHIVES) else "")
    return Requirement(name, wanted_extras, pin_in(location, name), marker.strip(), address)
