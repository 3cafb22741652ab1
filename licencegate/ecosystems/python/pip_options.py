"""The options on a line of a requirements file, read as pip reads them."""

import re
from typing import NamedTuple

Options = dict[str, list[str]]
"""The values of each option, by its long name. A flag has the value ""."""

_SHORT = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
    "-C": "--config-settings",
}
_WITH_VALUE = (
    *_SHORT.values(),
    *("--pypi-url", "--extra-index-url", "--trusted-host", "--no-binary", "--only-binary", "--use-feature", "--hash"),
    *("--global-option", "--install-option", "--all-releases", "--only-final"),
)
_KNOWN = (*_WITH_VALUE, "--no-index", "--pre", "--prefer-binary", "--require-hashes")
# Unlike a shell's words, these keep a backslash, which in a file written on Windows is part of a path.
_WORD = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\\ |\S)++""")
_QUOTED = re.compile(r""""([^"]*+)"|'([^']*+)'|\\( )""")


class PipSources(NamedTuple):
    """Where pip looks for packages. These options hold for a whole file and its includes, wherever they stand."""

    indexes: tuple[str, ...] = ()
    """The main one first; "" stands for the user's own."""
    no_index: bool = False
    find_links: tuple[tuple[str, str], ...] = ()
    """Each as written, with the file that names it, since a path is looked for beside that file first."""
    trusted_hosts: tuple[str, ...] = ()
    variables: bool = False
    """Whether the package manager replaces `${NAME}` in these places, and in the package's own address."""
    unread: bool = False
    """Something that may name other places could not be read: a constraints file, or a source that is only named."""
    elsewhere: tuple[str, ...] = ()
    """The packages that a constraint gives an address."""
    file: str = ""
    """The requirements file that has these options. Empty for a lockfile's."""

    @property
    def names_a_place(self) -> bool:
        return bool(self.indexes or self.no_index or self.find_links or self.unread or self.elsewhere)

    def after(self, options: Options, file: str) -> "PipSources":
        """As in pip, `--index-url` also drops the extra indexes of earlier lines."""
        no_index = self.no_index or "--no-index" in options
        indexes = tuple(options.get("--index-url", ())[-1:]) or self.indexes
        if extra := options.get("--extra-index-url"):
            indexes = (*(indexes or ("",)), *extra)
        return self._replace(
            indexes=() if no_index else indexes,
            no_index=no_index,
            file=self.file or file,
            find_links=(*self.find_links, *((value, file) for value in options.get("--find-links", ()))),
            trusted_hosts=(*self.trusted_hosts, *options.get("--trusted-host", ())),
        )


def braced(address: str) -> str:
    """Pipenv also takes a variable written as `$NAME`."""
    return re.sub(r"\$([A-Z_][A-Z0-9_]*)", r"${\1}", address)


def split_line(text: str) -> tuple[str, Options]:
    """What stands before the first option, and the options. Raises ValueError for one that lacks its value."""
    start = re.search(r"(?<!\S)-[-A-Za-z]", text)
    if start is None:
        return text, {}
    options: Options = {}
    words = iter(_WORD.findall(text, start.start()))
    for word in words:
        written, _, value = word.partition("=") if word.startswith("--") else (word[:2], "", word[2:].lstrip("="))
        name = _full_name(written)
        if name in _WITH_VALUE and not (value := value or next(words, "")):
            raise ValueError(f"{name} has no value")
        if word.startswith("-"):
            options.setdefault(name, []).append(_QUOTED.sub(r"\1\2\3", value))
        elif "--editable" in options:
            # uv and PDM write `-e name @ address` and `-e path ; marker`.
            options["--editable"][-1] += f" {word}"
    return text[: start.start()].strip(), options


def _full_name(written: str) -> str:
    """pip accepts any abbreviation that fits only one option."""
    fitting = [name for name in _KNOWN if name.startswith(written)]
    name = _SHORT.get(written) or (fitting[0] if len(fitting) == 1 else written)
    return "--index-url" if name == "--pypi-url" else name
