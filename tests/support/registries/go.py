"""A fake Go module proxy. Point `go` at it with GOPROXY set to its `url`, and GOSUMDB=off."""

import base64
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping

from tests.support.registries.archives import Published, zip_of
from tests.support.registries.server import Answer, Registry


class GoProxy(Registry):
    def publish(self, module: str, version: str, files: Mapping[str, str]) -> Published:
        """`files` get a go.mod if they have none. The checksum is the module's line in go.sum."""
        files = {"go.mod": f"module {module}\n\ngo 1.21\n", **files}
        contents = {f"{module}@{version}/{path}": text for path, text in files.items()}
        folder = f"/{_escaped(module)}/@v"
        stem = f"{folder}/{_escaped(version)}"
        archive = zip_of(contents)
        info = {"Version": version, "Time": "2020-01-01T00:00:00Z"}
        listed = self.files.get(f"{folder}/list", Answer(b"")).body
        self.files[f"{folder}/list"] = Answer(listed + f"{version}\n".encode(), "text/plain")
        self.files[f"{stem}.info"] = Answer(json.dumps(info).encode(), "application/json")
        self.files[f"{stem}.mod"] = Answer(files["go.mod"].encode(), "text/plain")
        self.files[f"{stem}.zip"] = Answer(archive, "application/zip")
        return Published(f"{stem}.zip", f"{self.url}{stem}.zip", go_sum(contents), archive)

    def tampered(self, body: bytes) -> bytes:
        """go.sum covers an archive's files and not its bytes, so the files must change."""
        if not zipfile.is_zipfile(io.BytesIO(body)):
            return body + b"\n"
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            return zip_of({name: archive.read(name).decode() + "\n" for name in archive.namelist()})


def go_sum(files: Mapping[str, str]) -> str:
    """Go's `h1:` hash. For a `/go.mod` line of go.sum, give it `{"go.mod": text}`."""
    listing = "".join(f"{hashlib.sha256(files[name].encode()).hexdigest()}  {name}\n" for name in sorted(files))
    return "h1:" + base64.b64encode(hashlib.sha256(listing.encode()).digest()).decode()


def _escaped(text: str) -> str:
    return re.sub("[A-Z]", lambda capital: "!" + capital[0].lower(), text)
