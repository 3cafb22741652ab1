"""A folder as it was at a git revision, read from git's objects."""

import os
import posixpath
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from functools import cached_property
from tempfile import SpooledTemporaryFile

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.disk import DiskTree
from licencegate.files.git_index import GitIndex
from licencegate.files.indexed import IndexedTree
from licencegate.files.tree import Listing, Opened, Tree, leads_out, resolve

_LINK = "120000"


class Git:
    """The `git` command in one folder, kept offline."""

    def __init__(self, root: str, environ: Mapping[str, str]) -> None:
        self.root = root
        # A hook's GIT_DIR is relative to the top of the work tree, and a partial clone must not go online.
        self.environ = {k: v for k, v in environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
        self.environ |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
        self._complaint = ""

    def run(self, *arguments: str) -> str | None:
        """Its output; None if it fails."""
        try:
            done = subprocess.run(["git", "-C", self.root, *arguments], env=self.environ, capture_output=True)
        except OSError as error:
            self._complaint = f"git cannot be run: {error.strerror}"
            return None
        self._complaint = os.fsdecode(done.stderr).partition("\n")[0].removeprefix("fatal: ")
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def find(self, revision: str) -> str | None:
        return self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def commit(self, written: str) -> str:
        """`REF...` is, as for `git diff`, the commit at which HEAD left REF."""
        shallow = self.run("rev-parse", "--is-shallow-repository")
        if shallow is None:
            raise GateError(f"cannot read {written} from git in {self.root}: {self._complaint}")
        revision = re.sub(r"\.\.\.(HEAD)?$", "", written)
        tip = self.find(revision)
        if commit := self.run("merge-base", tip, "HEAD") if tip and revision != written else tip:
            return commit
        if shallow == "true":
            lacking = f"the commit at which HEAD left {revision}" if tip else revision
            raise GateError(f"this shallow clone lacks {lacking}; run: {self._fetch(revision, '--unshallow')}")
        if tip:
            raise GateError(f"{revision} and HEAD have no commit in common")
        if revision.partition("/")[0] in self._remotes() and not self.find(re.split(r"[~^]", revision)[0]):
            raise GateError(f"this clone lacks {revision}; if the remote has it, run: {self._fetch(revision)}")
        raise GateError(f"{revision} is neither a git revision nor a saved report")

    def spelt(self, *arguments: str) -> str:
        """A command for the user to run from the working folder."""
        folder = () if os.path.samefile(self.root, ".") else ("-C", self.root)
        return shlex.join(("git", *folder, *arguments))

    def _remotes(self) -> list[str]:
        return (self.run("remote") or "").split()

    def _fetch(self, revision: str, *options: str) -> str:
        name = re.split(r"[~^]", revision)[0]
        remotes = self._remotes()
        named, _, branch = name.partition("/")
        remote = named if named in remotes else remotes[0] if len(remotes) == 1 else "origin"
        if self.find(name):
            wanted = []
        elif named in remotes and branch:
            wanted = [f"{branch}:refs/remotes/{name}"]
        elif re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name):
            wanted = [name]
        elif re.fullmatch(r"[0-9a-f]{7,}|v?\d+\..*", name):
            # Neither a short hash nor what may be a tag can be fetched by itself.
            wanted = ["--tags", f"+refs/heads/*:refs/remotes/{remote}/*"]
        else:
            wanted = [f"{name}:{name}"]
        return self.spelt("fetch", *options, remote, *wanted)


class GitTree(IndexedTree):
    """Paths above the folder and in submodules are of the same revision. Only those outside git are read from disk."""

    def __init__(self, git: Git, revision: str) -> None:
        self._git = git
        self._disk = DiskTree(git.root)
        self._blobs: dict[str, str] = {}
        links = []
        self._submodules: dict[str, str] = {}
        self._commit = git.commit(revision)
        self._prefix = (git.run("rev-parse", "--show-prefix") or "").rstrip("/")
        listed = git.run("ls-tree", "-r", "-z", self._commit)
        if listed is None:
            raise GateError(f"this clone lacks the files of {revision}; run: {self._refetch()}")
        for row in filter(None, listed.split("\0")):
            about, _, path = row.partition("\t")
            mode, kind, blob = about.split()
            if kind == "commit":
                self._submodules[path] = blob
            else:
                self._blobs[path] = blob
                links += [path] * (mode == _LINK)
        self._others: dict[str, GitTree] = {}
        self._readers: dict[int, subprocess.Popen[bytes]] = {}
        """One `git cat-file` for each process id, since a forked worker cannot share its parent's pipe."""
        super().__init__(self._blobs, links, self._submodules)

    def close(self) -> None:
        for other in self._others.values():
            other.close()
        if reader := self._readers.pop(os.getpid(), None):
            reader.kill()
            reader.communicate()

    def _refetch(self) -> str:
        return self._git.spelt("fetch", "--refetch", "--no-filter", "origin")

    def _other(self, folder: str, commit: str) -> "GitTree":
        if folder not in self._others:
            self._others[folder] = GitTree(Git(resolve(self._git.root, folder), self._git.environ), commit)
        return self._others[folder]

    def _elsewhere(self, path: str) -> tuple[Tree, str] | None:
        """The tree that holds a path that this one does not, and the path in it."""
        if leads_out(path):
            from_top = resolve(self._prefix, path)
            if leads_out(from_top):
                return self._disk, path
            return self._other("../" * (self._prefix.count("/") + 1), self._commit), from_top
        for module, commit in self._submodules.items():
            if f"{path}/".startswith(f"{module}/") and os.path.exists(self._disk.absolute(f"{module}/.git")):
                return self._other(module, commit), path[len(module) + 1 :]
        return None

    def quickest_for(self, paths: Sequence[str]) -> Tree:
        is_same = self._changed is not None and all(path in self._blobs and path not in self._changed for path in paths)
        return self._disk if is_same else self

    @cached_property
    def _changed(self) -> set[str] | None:
        """The files that may differ on disk."""
        listed = self._git.run("diff-index", "--name-only", "--relative", "-z", self._commit)
        left_out = (path for path, is_left_out in GitIndex(self._git.root).files.items() if is_left_out)
        return None if listed is None else {*listed.split("\0"), *left_out}

    def describe(self, path: str) -> str:
        return f"the base's {path}"

    def real(self, path: str) -> str:
        """A link may lead above the scanned folder, as it would on disk."""
        for _ in range(limits.NESTING if self.links else 0):
            names = path.split("/")
            above = ("/".join(names[:count]) for count in range(1, len(names) + 1))
            if (link := next((one for one in above if one in self.links), None)) is None:
                break
            path = resolve(posixpath.dirname(link), f"{self.target(link)}{path[len(link) :]}")
        return path

    def listing(self, folder: str = "") -> Listing:
        other = self._elsewhere(self.real(folder))
        return other[0].listing(other[1]) if other else super().listing(folder)

    def open(self, path: str) -> Opened | None:
        other = self._elsewhere(self.real(path))
        return other[0].open(other[1]) if other else super().open(path)

    def _open(self, path: str) -> Opened:
        """The content waits in a temporary file if it is large, since git hands it over only from start to end."""
        if os.getpid() not in self._readers:
            pipe, command = subprocess.PIPE, ["git", "-C", self._git.root, "cat-file", "--batch"]
            started = subprocess.Popen(
                command, env=self._git.environ, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
            self._readers[os.getpid()] = started
        reader = self._readers[os.getpid()]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{self._blobs[path]}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            raise GateError(f"this clone lacks the base's {path}; run: {self._refetch()}")
        size, kept = int(header[2]), SpooledTemporaryFile(limits.MEBIBYTE)  # noqa: SIM115
        for at in range(0, size, limits.MEBIBYTE):
            kept.write(reader.stdout.read(min(limits.MEBIBYTE, size - at)))
        reader.stdout.read(1)

        def read(at: int, count: int) -> bytes:
            kept.seek(at)
            return kept.read(count)

        return Opened(size, read, kept.close)
