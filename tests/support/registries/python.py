"""A fake Python package index, with the simple HTML API."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from tests.support.registries.archives import Published, tarball_of, zip_of
from tests.support.registries.server import Answer, Registry


class PythonIndex(Registry):
    @property
    def index_url(self) -> str:
        return f"{self.url}/simple"

    def publish(
        self,
        name: str,
        version: str,
        headers: Iterable[str] = (),
        files: Mapping[str, str] | None = None,
        licence_files: Mapping[str, str] | None = None,
        tag: str = "py3-none-any",
    ) -> Published:
        """Publishes a wheel. `headers` are metadata lines: "License-Expression: MIT", "Requires-Dist: other"."""
        stem = _stem(name, version)
        info = f"{stem}.dist-info"
        licence_files = licence_files or {}
        contents = {
            **(files or {}),
            **{f"{info}/licenses/{path}": text for path, text in licence_files.items()},
            f"{info}/METADATA": _metadata(name, version, [*headers, *(f"License-File: {p}" for p in licence_files)]),
            f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: true\nTag: {tag}\n",
        }
        contents[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*contents, f"{info}/RECORD"])
        return self._upload(name, f"{stem}-{tag}.whl", zip_of(contents))

    def publish_sdist(
        self, name: str, version: str, headers: Iterable[str] = (), files: Mapping[str, str] | None = None
    ) -> Published:
        stem = _stem(name, version)
        contents = {"PKG-INFO": _metadata(name, version, headers), **(files or {})}
        return self._upload(name, f"{stem}.tar.gz", tarball_of({f"{stem}/{p}": text for p, text in contents.items()}))

    def _upload(self, name: str, filename: str, content: bytes) -> Published:
        path = f"/files/{filename}"
        digest = hashlib.sha256(content).hexdigest()
        self.files[path] = Answer(content)
        page = f"/simple/{_normalised(name)}/"
        earlier = self.files.get(page, Answer(b"<!DOCTYPE html>\n")).body
        link = f'<a href="{self.url}{path}#sha256={digest}">{filename}</a>\n'
        self.files[page] = Answer(earlier + link.encode(), "text/html")
        return Published(path, self.url + path, f"sha256:{digest}", content)


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _stem(name: str, version: str) -> str:
    return f"{_normalised(name).replace('-', '_')}-{version}"


def _metadata(name: str, version: str, headers: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in ["Metadata-Version: 2.4", f"Name: {name}", f"Version: {version}", *headers])
