"""Go modules as they lie in a module cache, and programs that require them."""

import re

from tests.licences.texts.samples import MIT
from tests.support.registries.archives import zip_of
from tests.support.repository import packages, under


def _escaped(text):
    return re.sub("[A-Z]", lambda capital: "!" + capital[0].lower(), text)


def cached(path, files=(), version="v1.0.0"):
    """Unless `files` say otherwise, it is one package under MIT."""
    return under(_escaped(f"{path}@{version}"), {"LICENSE": MIT, "lib.go": "package lib\n", **dict(files)})


def zipped(path, files=(), version="v1.0.0"):
    contents = under(f"{path}@{version}", {"LICENSE": MIT, "lib.go": "package lib\n", **dict(files)})
    return {_escaped(f"cache/download/{path}/@v/{version}.zip"): zip_of(contents)}


def go_mod(*required, more="", go="1.24", name="app"):
    """Each requirement is a name under example.test, with a version if that is not v1.0.0."""
    lines = "".join(f"\texample.test/{one}{'' if ' ' in one else ' v1.0.0'}\n" for one in required)
    return f"module example.test/{name}\n\ngo {go}\n\nrequire (\n{lines})\n{more}\n"


def found(root, *fields):
    """The named fields of each package, by its name under example.test."""
    return {
        name.removeprefix("example.test/"): " ".join(str(getattr(package, field)) for field in fields)
        for name, package in packages(root).items()
    }
