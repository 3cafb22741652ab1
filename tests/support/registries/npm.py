"""A fake npm registry."""

import base64
import hashlib
import json
from collections.abc import Mapping

from tests.support.registries.archives import Published, tarball_of
from tests.support.registries.server import Answer, Registry

# Managers refuse releases that are too new.
LONG_AGO = "2020-01-01T00:00:00.000Z"


class NpmRegistry(Registry):
    def publish(self, name: str, version: str, files: Mapping[str, str] | None = None, **fields: object) -> Published:
        """`fields` go into package.json: `license="MIT"`, `dependencies={...}`, `os=[...]`."""
        manifest = {"name": name, "version": version, **fields}
        contents = {"package.json": json.dumps(manifest), **(files or {})}
        tarball = tarball_of({f"package/{path}": text for path, text in contents.items()})
        path = f"/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(tarball).digest()).decode()
        dist = {"tarball": self.url + path, "integrity": integrity, "shasum": hashlib.sha1(tarball).hexdigest()}
        self.files[path] = Answer(tarball)
        self._list(name, version, manifest | {"dist": dist})
        return Published(path, self.url + path, integrity, tarball)

    def _list(self, name: str, version: str, release: Mapping[str, object]) -> None:
        earlier = self.files.get(f"/{name}")
        versions = (json.loads(earlier.body)["versions"] if earlier else {}) | {version: release}
        packument = {
            "name": name,
            "dist-tags": {"latest": version},
            "versions": versions,
            "time": dict.fromkeys(["created", "modified", *versions], LONG_AGO),
        }
        self.files[f"/{name}"] = Answer(json.dumps(packument).encode(), "application/json")
        self.files[f"/{name}/{version}"] = Answer(json.dumps(release).encode(), "application/json")
