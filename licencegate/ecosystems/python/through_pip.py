"""Downloading one release through the user's own pip, from the places that it is given and no others."""

import glob
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from licencegate.ecosystems.agreement import PUBLIC
from licencegate.ecosystems.graph import PinnedFile
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.python.names import same_python_version
from licencegate.ecosystems.python.places import Round
from licencegate.ecosystems.python.requirement import release_in
from licencegate.ecosystems.python.tool_sources import ToolSettings
from licencegate.ecosystems.python.wheels import preference, target_options
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.files.addresses import file_path
from licencegate.files.checksums import WrongChecksum, verified
from licencegate.files.download import Downloader, Trust, Unavailable, complaint, find_tool, origin

_RELEASE = re.compile(r"[a-z0-9][a-z0-9-]*==\w[\w.+!-]*")
_LINK = re.compile(r"(?:Found link|Skipping link:.*?:) ((?:https?|file)://[^\s,]+)(?: \(from (\S+)\))?")
_UNANSWERED = re.compile(r"Could not fetch URL \S+ (?!404)(\d{3})?|Skipping page |Location .file:.* is ignored")
_PIP_HASH = re.compile(r"sha(?:256|384|512):[0-9a-f]+")
_FIXED = {"PIP_CONFIG_FILE": os.devnull, "COLUMNS": "9999"}
_CONNECTION = frozenset({"cert", "client-cert", "proxy", "timeout", "keyring-provider", "use-deprecated"})


class NotListed(Unavailable):
    """Every place answered, and none has a package of that name, or none has the locked file."""


class _Link(NamedTuple):
    url: str
    page: str

    @property
    def checksum(self) -> str:
        return self.url.partition("#")[2].replace("=", ":")


class Pip:
    def __init__(self, downloader: Downloader, site: Site, settings: ToolSettings, trusted: Sequence[str]) -> None:
        """pip reads none of the user's settings itself. It is handed those that say how to connect, and not where."""
        self._downloader = downloader
        self._settings = settings
        self._folder = os.path.dirname(site.downloads or "")
        found, environ = find_tool(site.host, "pip", "pip3"), site.host.environ
        self._command = [found] if found else [sys.executable, "-m", "pip"]
        bundles = map(environ.get, ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
        hosts = (*trusted, *settings.pip.get("trusted-host", ()), *environ.get("UV_INSECURE_HOST", "").split())
        self.trust = Trust(next(filter(None, (*settings.pip.get("cert", ()), *bundles)), None), hosts)
        self._environ = {name: value for name, value in environ.items() if not name.startswith("PIP_")} | _FIXED
        for key in _CONNECTION.intersection(settings.pip):
            self._environ["PIP_" + key.upper().replace("-", "_")] = settings.pip[key][0]

    @cached_property
    def _help(self) -> str:
        done = self._downloader.run([*self._command, "download", "--help"], self._folder, self._environ)
        return " ".join(done.stdout.split())

    def is_public(self, index: str) -> bool:
        """Whether it is the index that pip uses when it has no settings."""
        return bool(index) and f"(default {index.rstrip('/')})" in self._help

    def with_login(self, address: str, places: Round = ()) -> str:
        """With the login of the first index that has one and is at the same scheme, host and port."""
        parts = urlsplit(address)
        if parts.password or parts.scheme not in ("http", "https"):
            return address
        known = (*(place.address or "" for place in places), *self._settings.logins)
        same = (urlsplit(one).netloc for one in known if urlsplit(one).username and origin(one) == origin(address))
        return parts._replace(netloc=next(same, parts.netloc)).geturl()

    def _options(self, places: Round) -> Iterator[str]:
        indexes = sorted(place.address or PUBLIC for place in places if not place.is_flat)
        named = (
            ("--index-url", filter(None, indexes[:1])),
            ("--extra-index-url", indexes[1:]),
            ("--find-links", (place.address or "" for place in places if place.is_flat)),
            ("--trusted-host", self.trust.hosts),
        )
        yield from [] if indexes else ["--no-index"]
        for name, values in named:
            # Quoted, so that pip finds no variable, comment or further option in a value.
            yield from (f"{name}={quote(self.with_login(value), safe='%/:@?&=+,;[]!*')}" for value in values)

    def download(self, item: Item, places: Round, archives: Sequence[PinnedFile], scratch: str) -> str:
        """pip would build an sdist to learn its name, so it is asked only for wheels. Its log shows the other files."""
        if not _RELEASE.fullmatch(f"{item.name}=={item.version}"):
            raise Unavailable("its name or version is not a release's")
        # Given the lockfile's hashes, pip passes over a wheel that was uploaded since.
        hashes = "".join(f" --hash={checksum}" for checksum in sorted(item.checksums) if _PIP_HASH.fullmatch(checksum))
        # In a file, since other users of the machine can see a command's arguments.
        with open(os.path.join(scratch, "wanted.txt"), "w", encoding="utf-8") as stream:
            stream.writelines(f"{line}\n" for line in (*self._options(places), f"{item.name}=={item.version}{hashes}"))
        folder = os.path.join(scratch, "wheels")
        command = [
            *self._command,
            *("download", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--no-input"),
            *("--no-cache-dir", "--disable-pip-version-check", "--retries=2", f"--dest={folder}"),
            *target_options(archives),
            "--requirement=wanted.txt",
        ]
        # Logging every link takes pip longer than the download does, so it is asked for only when it is needed.
        may_have_twin = not item.checksums and len(places) > 1
        done = self._downloader.run([*command, *(["-vv"] if may_have_twin else [])], scratch, self._environ)
        wheel = next(glob.iglob(f"{glob.escape(folder)}/*"), None)
        if wheel and not may_have_twin:
            return wheel
        log = done.stdout if may_have_twin else self._downloader.run([*command, "-vv"], scratch, self._environ).stdout
        every = [_Link(*found) for found in _LINK.findall(log)]
        links = sorted(
            (link for link in every if _is_of(link, item)), key=lambda one: preference(PinnedFile(one.url, ""))
        )
        file = os.path.join(scratch, "link")
        unanswered = _UNANSWERED.search(log + done.stderr)
        if may_have_twin and links:
            if unanswered:
                cause = f"answered {unanswered[1]}" if unanswered[1] else "cannot be read"
                raise GateError(f"one of the places that it may come from {cause}; mend that, or pin it with --hash")
            self._refuse_twins(links, places, file)
        if found := wheel or self._first_locked(links, item, places, file):
            return found
        is_listed = not item.checksums and any(release_in(link.url)[0] == item.name for link in every)
        raise (Unavailable if unanswered or is_listed else NotListed)(str(complaint("pip", done.stderr)))

    def _refuse_twins(self, links: list[_Link], places: Round, file: str) -> None:
        """pip prefers no place to another. Places that have a file in common hold the same package."""
        pages: dict[str, list[_Link]] = {}
        for link in links:
            pages.setdefault(link.page or link.url.rpartition("/")[0], []).append(link)

        def checksums(listed: list[_Link]) -> Iterator[str]:
            yield from (link.checksum for link in listed if link.checksum.startswith("sha256:"))
            if not listed[0].checksum.startswith("sha256:"):
                yield verified(self._get(listed[0], places, file), ())

        if len(pages) > 1 and not set.intersection(*({*checksums(listed)} for listed in pages.values())):
            settings = ", ".join(place.setting for place in places)
            raise GateError(
                f"its places hold different files: {settings}; pin it with --hash, or choose with --registry"
            )

    def _first_locked(self, links: list[_Link], item: Item, places: Round, file: str) -> str | None:
        """A link that shows no checksum has to be downloaded to learn whether the lockfile has it."""
        wrong = None
        for link in links:
            try:
                verified(found := self._get(link, places, file), item.checksums or filter(None, [link.checksum]))
                return found
            except WrongChecksum as error:
                wrong = error
        if wrong:
            raise wrong
        return None

    def _get(self, link: _Link, places: Round, file: str) -> str:
        if path := file_path(link.url):
            return path
        # pip's log masks a password. The address of the index still has it.
        self._downloader.get(self.with_login(re.sub(r"//[^/]*@", "//", link.url, count=1), places), file, self.trust)
        return file


def _is_of(link: _Link, item: Item) -> bool:
    name, version = release_in(link.url)
    kind = link.checksum.partition(":")[0]
    comparable = [checksum for checksum in item.checksums if checksum.startswith(f"{kind}:")]
    is_locked = not comparable or link.checksum in comparable
    return name == item.name and same_python_version(version, item.version or "") and is_locked
