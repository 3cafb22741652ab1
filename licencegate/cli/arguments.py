"""The command line."""

import argparse
import os

from licencegate import __version__
from licencegate.reports import FORMATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_COMMANDS = {
    "check": "judge every component under DIR (the default command)",
    "list": "the same scan, printing every package; exits 0 on any verdict",
    "why": "who pulls a package in, its evidence, and the rule that decided",
    "diff": "the plan review: what a change adds, removes and relicenses",
    "identify": "name the licence of each text file",
    "init": "write a starting policy",
    "notices": "write the attribution file for what ships",
    "obligations": "what the licences in use ask of whoever ships or hosts them",
    "merge": "one view over the saved JSON reports of several repositories",
    "fetch": "record evidence for packages not on disk (uses the network)",
}
_HELP = """usage: licencegate [COMMAND] [DIR] [options]

Work out the licence of every dependency and of the code that it ships,
offline, and fail on any that the policy does not allow.

commands:
{commands}

Exit status: 0 passed, 1 a package broke the policy, 2 the gate could not run.
`licencegate COMMAND --help` lists a command's options; --version the version."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> "NoReturn":
        self.exit(2, f"licencegate: {ascii(message)[1:-1]} (see {self.prog} --help)\n".replace("\\'", "'"))


def parse(arguments: list[str]) -> argparse.Namespace:
    """Raises SystemExit for `--help`, `--version` and bad usage."""
    first = arguments[0] if arguments else ""
    if first == "--version":
        print(f"licencegate {__version__}")
        raise SystemExit(0)
    if first in ("-h", "--help"):
        print(_HELP.format(commands="\n".join(f"  {name:<13}{about}" for name, about in _COMMANDS.items())))
        raise SystemExit(0)
    command, rest = (first, arguments[1:]) if first in _COMMANDS else ("check", arguments)
    parser = parser_for(command)
    if first and first not in _COMMANDS and first.isalpha() and not os.path.exists(first):
        from licencegate.errors import suggestion

        parser.prog = "licencegate"
        parser.error(f'"{first}" is neither a command nor a folder{suggestion(first, list(_COMMANDS))}')
    parsed, extra = parser.parse_known_intermixed_args(rest, argparse.Namespace(command=command))
    if first not in _COMMANDS and parsed.path in _COMMANDS and not os.path.exists(parsed.path):
        parser.prog = "licencegate"
        parser.error(f"the command comes before its options: licencegate {parsed.path} {first} ...")
    if parsed.base is not None and not parsed.base.strip():
        parser.error("--base is empty; give a git revision")
    if extra:
        parser.error(f"unrecognised arguments: {' '.join(extra)}")
    return parsed


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"licencegate {command}", description=_COMMANDS[command], allow_abbrev=False)

    def add(commands: str, name: str, about: str | None = None, **how: "Any") -> None:
        if command in commands.split():
            parser.add_argument(name, help=about, **how)

    def flag(commands: str, name: str, about: str) -> None:
        add(commands, name, about, action="store_true")

    def repeated(commands: str, name: str, metavar: str, about: str, **how: "Any") -> None:
        add(commands, name, about, action="append", default=[], metavar=metavar, **how)

    reporting = "check list"
    scanning = f"{reporting} why diff init notices obligations fetch"
    kinds = (
        "the repository, an image, a jar, a Go program or an SBOM"
        if command in reporting
        else "the repository or an image"
    )
    add("identify", "files", nargs="+", metavar="FILE")
    add("merge", "files", "what check --format json wrote", nargs="+", metavar="REPORT")
    repeated("merge", "--package", "NAME", "list only these packages; may be a glob")
    add("why", "package", "a name, or NAME@VERSION", metavar="PACKAGE")
    add(scanning, "path", f"{kinds} (default: .)", nargs="?", default=".", metavar="DIR")
    add(scanning, "--policy", "a file, or default, no-gpl, web-runtime or strict", metavar="FILE_OR_PRESET")
    repeated(scanning, "--component", "NAME", "only this component; may be repeated")
    add(scanning, "--python", "an environment, a site-packages folder or an interpreter", metavar="PATH")
    add(
        "check list why diff fetch",
        "--floor",
        "a second policy, which the repository's own cannot loosen",
        metavar="FILE",
    )
    flag("check", "--all", "print every package, as list does, and still gate")
    flag("list", "--direct", "only the direct dependencies")
    about = "runtime, system, test or dev: list only this scope, or put only it in the SBOM; may be repeated"
    repeated(reporting, "--scope", "SCOPE", about, choices=("runtime", "system", "test", "dev"))
    add(reporting, "--product", "an SBOM's subject (default: the name in the manifest)", metavar="NAME")
    add(reporting, "--product-version", "its version (default: that in the manifest)", metavar="VERSION")
    add(reporting, "--supplier", "the organisation that supplies the product and writes the SBOM", metavar="NAME")
    flag(reporting, "--with-reasons", "put each verdict's reason in the SBOM, and so those of exceptions")
    add("notices obligations", "--platform", "only what ships there, such as linux/amd64", metavar="SYSTEM/MACHINE")
    add(
        "check list why diff fetch",
        "--platform",
        "which image of an index, such as linux/amd64",
        metavar="SYSTEM/MACHINE",
    )
    flag("notices", "--strict", "exit 1 if the notices have a gap")
    add("obligations", "--use", "(default: distributed)", choices=("distributed", "hosted"), default="distributed")
    flag("fetch", "--all", "record every package, even one that is on disk")
    flag("fetch", "--texts", "keep the licence and NOTICE texts too, for notices")
    flag("fetch", "--verify", "download again what is recorded, write nothing, exit 1 if it differs")
    about = "where to take packages whose lockfile does not say; NAME is an ecosystem, or a glob of packages"
    repeated("fetch", "--registry", "[NAME=]URL", about)
    add("fetch", "--base", "with --verify, only the entries that changed since this git revision", metavar="REF")
    about = "a git revision (REF... is where HEAD left REF), or a saved JSON report"
    add("diff", "--base", about, required=True, metavar="REF_OR_REPORT")
    add("diff", "--policy-from", "with base, a change cannot approve itself", choices=("head", "base"), default="head")
    if formats := FORMATS.get("check" if command == "list" else command):
        about = f"{', '.join(formats)}; FORMAT=FILE writes a file and still prints the text, and may be repeated"
        repeated(command, "--format", "FORMAT", about)
        repeated(command, "--output", "FILE", "write to FILE instead of standard output")
    flag(f"{scanning} identify", "--no-cache", "neither read nor write the cache")
    parser.set_defaults(
        formats=formats or ("text",), format=[], output=[], direct=False, floor=None, platform=None, base=None
    )
    return parser
