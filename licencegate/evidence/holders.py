"""Who holds a package's copyright, where its licence files do not say."""

import re
from collections.abc import Iterable

from licencegate import limits
from licencegate.evidence.texts import copyrights_in, texts_in
from licencegate.files.parsing import quotable_text_of
from licencegate.files.tree import join
from licencegate.licences.copyrights import copyright_lines, holder
from licencegate.licences.dossier import Document, Dossier
from licencegate.model import Bundled

_AUTHORS = re.compile(r"authors(?:\.(?:txt|md|rst))?", re.IGNORECASE)
_SEE_AUTHORS = re.compile(rb"[a-z] \W?AUTHORS")
_HEADER_BYTES = 4096


def authors_in(dossier: Dossier) -> list[Document]:
    """Its AUTHORS file, if that stands in for the holders: the licence files name none, or they refer to it."""
    contents = dossier.contents
    if not contents or (copyrights_in(dossier) and not any(_SEE_AUTHORS.search(t.content) for t in texts_in(dossier))):
        return []
    names = (path for path in contents.paths if _AUTHORS.fullmatch(path) or _is_beside_a_licence(path, dossier))
    return [Document("notice", name, _read(dossier, name, limits.LICENCE_FILE_BYTES)) for name in names]


def _is_beside_a_licence(path: str, dossier: Dossier) -> bool:
    """A wheel keeps its licence files in a folder of their own."""
    folder, _, name = path.rpartition("/")
    own = (found.source.rpartition("/")[0] for found in dossier.documents if found.role == "own")
    return bool(_AUTHORS.fullmatch(name)) and any(top.endswith(folder) for top in own)


def every_copyright(dossier: Dossier, bundled: Iterable[Bundled]) -> tuple[str, ...]:
    """The lines of its licence files, else of AUTHORS, else of its files' headers; then those of the code in it."""
    own = copyrights_in(dossier)
    if not (contents := dossier.contents):
        return own
    texts = {found.source for found in dossier.documents}
    paths = {name: path for path in contents.paths if (name := join(contents.place.name, path)) not in texts}
    own = own or _lines(found.content for found in authors_in(dossier))
    own = own or _lines(_read(dossier, path, _HEADER_BYTES) for path in sorted(paths.values()))
    code = {name for found in bundled if found.kind == "code" for name in (found.source, *found.paths)}
    # A bundle has its banners anywhere.
    further = _lines(_read(dossier, paths[name], limits.FILE_BYTES) for name in sorted(code & paths.keys()))
    known = set(map(holder, own))
    return (*own, *(line for line in further if holder(line) not in known))


def _read(dossier: Dossier, path: str, most: int) -> bytes:
    """Nothing for a binary file, or for a link, which could lead to any file on the machine."""
    assert dossier.contents
    top = dossier.contents.place
    content = b"" if top.tree.is_link(join(top.path, path), top.path) else (top / path).head(most)
    return b"" if b"\0" in content else content


def _lines(contents: Iterable[bytes]) -> tuple[str, ...]:
    """One for each holder."""
    found: dict[str, str] = {}
    for content in contents:
        # The cut may fall inside a character, and most of a bundle is code.
        near = b"\n".join(re.findall(rb"(?im)^[^\n]{0,12}(?:copyright|\(c\)|\xc2\xa9)[^\n]{0,300}", content))
        for line in copyright_lines(re.sub(r"(?m)(?:\*/|-->|\"\"\").*$", "", quotable_text_of(near))):
            found.setdefault(holder(line).lower(), line)
    return tuple(found.values())
