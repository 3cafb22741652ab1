"""A fake Cargo registry with a sparse index."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from tests.support.registries.archives import Published, tarball_of
from tests.support.registries.server import Answer, Registry

_HEADINGS = {"normal": "dependencies", "build": "build-dependencies", "dev": "dev-dependencies"}


def needs(name, req="1", kind="normal", target=None, optional=False, rename=None, features=(), default=True):
    """A dependency, as an index lists it."""
    about = {"req": req, "kind": kind, "target": target, "optional": optional}
    return {"name": rename or name, "package": name, **about, "features": [*features], "default_features": default}


def crate_files(name, version="1.0.0", licence="MIT", dependencies=(), more="", features=None):
    """`more` follows the keys of `[package]`."""
    lines = [
        "[package]",
        f'name = "{name}"',
        f'version = "{version}"',
        f'license = "{licence}"' if licence else "",
        more,
    ]
    for one in dependencies:
        target = f"target.'{one['target']}'." if one["target"] else ""
        lines += [f"[{target}{_HEADINGS[one['kind']]}.{one['name']}]", f'package = "{one["package"]}"']
        lines += [f'version = "{one["req"]}"', f"optional = {json.dumps(one['optional'])}"]
        lines += [
            f"features = {json.dumps(one['features'])}",
            f"default-features = {json.dumps(one['default_features'])}",
        ]
        lines += [f'path = "{one["path"]}"'] if "path" in one else []
    lines += ["[features]", *(f"{name} = {json.dumps(items)}" for name, items in features.items())] if features else []
    return {"Cargo.toml": "\n".join(lines) + "\n", "src/lib.rs": ""}


class CargoRegistry(Registry):
    def __init__(self, token: str | None = None, template: str = "/crates") -> None:
        super().__init__(token)
        self.index = f"sparse+{self.url}/index/"
        settings = {"dl": self.url + template, "auth-required": bool(token)}
        self.files["/index/config.json"] = Answer(json.dumps(settings).encode())

    def publish(
        self,
        name: str,
        version: str = "1.0.0",
        licence: str | None = "MIT",
        dependencies: Sequence[Mapping[str, object]] = (),
        files: Mapping[str, str] | None = None,
        more: str = "",
        features: Mapping[str, Sequence[str]] | None = None,
    ) -> Published:
        """The name must have four letters or more."""
        contents = crate_files(name, version, licence, dependencies, more, features) | dict(files or {})
        archive = tarball_of({f"{name}-{version}/{path}": text for path, text in contents.items()})
        path, checksum = f"/crates/{name}/{version}/download", hashlib.sha256(archive).hexdigest()
        self.files[path] = Answer(archive)
        row = {"name": name, "vers": version, "deps": dependencies, "cksum": checksum, "features": features or {}}
        listed = f"/index/{name[:2]}/{name[2:4]}/{name}"
        self.files[listed] = Answer(self.files.get(listed, Answer(b"")).body + json.dumps(row).encode() + b"\n")
        return Published(path, self.url + path, checksum, archive)

    def as_the_default(self) -> str:
        """The configuration that makes it a mirror of the default registry."""
        return f'[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\nregistry = "{self.index}"\n'
