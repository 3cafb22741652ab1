"""A folder as it was at a git revision, read from git's objects."""

import os
import posixpath
import re
import shlex
import subprocess
from collections.abc import Mapping

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.tree import DiskTree, IndexedTree, Listing, leads_out, resolve, too_large

_LINK = "120000"


class GitTree(IndexedTree):
    """What is outside the folder, or in a submodule, is read from the disk."""

    def __init__(self, root: str, revision: str, environ: Mapping[str, str]) -> None:
        self._disk = DiskTree(root)
        # A hook's GIT_DIR is relative to the top of the work tree, and a partial clone must not go online.
        self._environ = {k: v for k, v in environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
        self._environ |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
        self._command = ["git", "-C", root]
        self._blobs: dict[str, tuple[str, str]] = {}
        self._submodules: list[str] = []
        self.commit = self._commit(revision)
        listed = self._git("ls-tree", "-r", "-z", self.commit)
        if listed is None:
            raise GateError(f"git cannot list the files of {revision}; run: git fetch --refetch origin")
        for row in filter(None, listed.split("\0")):
            about, _, path = row.partition("\t")
            mode, kind, blob = about.split()
            if kind == "commit":
                self._submodules.append(path)
            else:
                self._blobs[path] = mode, blob
        super().__init__(self._blobs)
        for path in self._submodules:
            self._folder(path)
        self._readers: dict[int, subprocess.Popen[bytes]] = {}
        """By process, since a forked worker cannot share its parent's pipe."""

    def close(self) -> None:
        if reader := self._readers.pop(os.getpid(), None):
            reader.kill()
            reader.communicate()

    def _git(self, *arguments: str) -> str | None:
        try:
            done = subprocess.run([*self._command, *arguments], env=self._environ, capture_output=True)
        except OSError as error:
            raise GateError(f"--base needs git to read a revision, and it cannot be run: {error.strerror}") from error
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def _commit(self, revision: str) -> str:
        """`REF...` is, as for `git diff`, the commit at which HEAD left REF."""
        shallow = self._git("rev-parse", "--is-shallow-repository")
        if shallow is None:
            raise GateError(f"{revision} is not a saved report, and {self._disk.root} is not in a git repository")
        wants_fork_point, revision = revision.endswith("..."), revision.removesuffix("...")
        commit = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        if commit and wants_fork_point:
            commit = self._git("merge-base", commit, "HEAD")
        if commit is None:
            if shallow == "true":
                raise GateError(f"this shallow clone lacks {revision}; run: {_fetch_command(revision)}")
            raise GateError(f"{revision} is neither a git revision nor a saved report")
        return commit

    def _on_disk(self, path: str) -> bool:
        return leads_out(path) or any(f"{path}/".startswith(f"{module}/") for module in self._submodules)

    def listing(self, folder: str = "") -> Listing:
        return self._disk.listing(folder) if self._on_disk(folder) else super().listing(folder)

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes | None:
        for _ in range(limits.NESTING):
            if self._on_disk(path):
                return self._disk.read(path, limit)
            if path not in self._blobs:
                return None
            mode, blob = self._blobs[path]
            content = self._blob(blob, path, limit)
            if mode != _LINK:
                return content
            path = resolve(posixpath.dirname(path), os.fsdecode(content))
        raise GateError(f"{path} is a loop of symbolic links in the base")

    def _blob(self, blob: str, path: str, limit: int) -> bytes:
        if os.getpid() not in self._readers:
            pipe, command = subprocess.PIPE, [*self._command, "cat-file", "--batch"]
            started = subprocess.Popen(command, env=self._environ, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            self._readers[os.getpid()] = started
        reader = self._readers[os.getpid()]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{blob}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            raise GateError(f"this clone lacks the base's {path}; run: git fetch --refetch --no-filter origin")
        if int(header[2]) > limit:
            self.close()
            raise too_large(f"the base's {path}", limit)
        return reader.stdout.read(int(header[2]) + 1)[:-1]


def _fetch_command(revision: str) -> str:
    name = re.split(r"[~^]", revision)[0]
    if name in ("HEAD", "@") or re.fullmatch(r"[0-9a-f]{7,64}", name):
        return "git fetch --unshallow origin"
    target = f"refs/remotes/{name}" if name.startswith("origin/") else name
    return f"git fetch --unshallow origin {shlex.quote(name.removeprefix('origin/') + ':' + target)}"
