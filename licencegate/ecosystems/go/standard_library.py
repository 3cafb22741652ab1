"""The standard library and the runtime, which are compiled into every Go program."""

import os
import shutil

from licencegate import limits
from licencegate.ecosystems.ecosystem import Runtime
from licencegate.files import watching
from licencegate.files.disk import DiskTree
from licencegate.host import Host
from licencegate.licences.dossier import Document


def standard_library(host: Host) -> Runtime:
    """With the texts of the Go installation, if there is one. `go` is found, and never run."""
    program = shutil.which("go", path=host.environ.get("PATH", ""))
    root = host.environ.get("GOROOT") or (program and os.path.dirname(os.path.dirname(watching.real_path(program))))
    texts = []
    # Beside a launcher, such as a version manager's, a LICENSE is that tool's own.
    if root and "runtime" in (disk := DiskTree(os.path.abspath(root))).listing("src").folders:
        files = ((name, disk.read(name, limits.LICENCE_FILE_BYTES)) for name in ("LICENSE", "PATENTS"))
        texts = [Document("own", name, content) for name, content in files if content]
    return Runtime("Go standard library", "stdlib", "BSD-3-Clause", "https://go.dev", tuple(texts))
