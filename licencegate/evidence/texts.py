"""A package's licence and NOTICE texts, and a folder that holds each distinct text once."""

import contextlib
import hashlib
import os
import re

from licencegate.errors import GateError
from licencegate.files.parsing import quotable_text_of
from licencegate.files.tree import Tree, join
from licencegate.files.writing import write_atomically
from licencegate.licences.copyrights import copyright_lines
from licencegate.licences.declarations import pasted_text
from licencegate.licences.dossier import About, Document, Dossier, KeptText
from licencegate.licences.names import is_prose

FOLDER = "licences.texts"
"""Beside `licences.lock`."""
NAME = re.compile(r"[0-9a-f]{32}\.txt")
MOST_COPYRIGHTS = 5
_FLATTENED_LINK = re.compile(rb"(?i)\s*(?:\.\.?[/\\][\w./\\-]+|[\w./\\-]{0,200}(?:licen[sc]e|copying)[\w./\\-]*)\s*")
"""Where links cannot be made, git writes a file that holds the link's target. That is no licence text."""


def tidy(content: bytes) -> bytes:
    """UTF-8, with the line ends that git, an editor or a commit hook would give it, so that none of them changes it."""
    text = "\n".join(line.rstrip() for line in quotable_text_of(content).splitlines()).strip("\n")
    return f"{text}\n".encode("utf-8", "replace") if text else b""


def name_of(tidied: bytes) -> str:
    return f"{hashlib.sha256(tidied).hexdigest()[:32]}.txt"


def texts_in(dossier: Dossier) -> list[Document]:
    """Those whose content is here. A text pasted into the metadata stands in where there is no file."""
    files = [one for one in dossier.documents if one.recorded is None and not _FLATTENED_LINK.fullmatch(one.content)]
    if any(file.role in ("own", "named") for file in dossier.documents):
        return files
    pasted = (found for found in dossier.declarations if is_prose(found.value))
    return [*(Document("own", found.source, pasted_text(found) or b"") for found in pasted), *files]


def copyrights_in(dossier: Dossier) -> tuple[str, ...]:
    """The package's own, and not those of what it bundles."""
    own = (quotable_text_of(found.content) for found in texts_in(dossier) if found.role not in ("bundled", "subfolder"))
    lines = dict.fromkeys(line for text in own for line in copyright_lines(text))
    return tuple(lines)[:MOST_COPYRIGHTS] or dossier.about.copyrights


def kept_texts(dossier: Dossier, tree: Tree) -> list[Document] | None:
    """What `fetch --texts` kept for a recorded dossier. None if it kept nothing, or if a file is lost or altered."""
    if dossier.about.texts is None:
        return None
    roles = {document.source: document.role for document in reversed(dossier.documents)}
    found = []
    for source, file, is_pasted in dossier.about.texts:
        content = tidy(tree.read(file) or b"")
        if name_of(content) != file.rpartition("/")[2]:
            return None
        if (is_pasted or source in roles) and not _FLATTENED_LINK.fullmatch(content):
            found.append(Document("own" if is_pasted else roles[source], source, content))
    return found


class TextFolder:
    def __init__(self, disk: Tree, folder: str) -> None:
        self._disk = disk
        self._folder = folder

    def put(self, content: bytes) -> str:
        """The path of the file that now holds the text."""
        content = tidy(content)
        file = join(self._folder, name_of(content))
        if tidy(self._disk.read(file) or b"") != content:
            if self._disk.is_link(file, self._folder.rpartition("/")[0]):
                raise GateError(f"cannot write {file}: it, or its folder, is a link")
            # If this fails so does the writing, which says why.
            with contextlib.suppress(OSError):
                os.mkdir(self._disk.absolute(self._folder))
            write_atomically(self._disk.absolute(file), content)
        return file

    def keep(self, dossier: Dossier) -> About:
        """Write the dossier's texts, and give its `about` with their files."""
        texts = (found for found in texts_in(dossier) if tidy(found.content))
        kept = (KeptText(found.source, self.put(found.content), found not in dossier.documents) for found in texts)
        return dossier.about._replace(texts=tuple(kept))

    def remove_all_but(self, files: set[str]) -> None:
        """A file with a name that `put` would not give is somebody's own, and stays."""
        for name in filter(NAME.fullmatch, self._disk.listing(self._folder).files):
            file = join(self._folder, name)
            if file not in files and not self._disk.is_link(file, self._folder.rpartition("/")[0]):
                with contextlib.suppress(OSError):
                    os.unlink(self._disk.absolute(file))
