"""Opening a container image: an archive, an OCI layout or a root folder. Nothing in it is run."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from string import Template
from typing import Any, NamedTuple

from licencegate import limits
from licencegate.errors import GateError
from licencegate.files.archives import Tar, open_archive
from licencegate.files.disk import DiskTree
from licencegate.files.image_formats import INDEX, MANIFEST, Blob, chosen_manifest, open_blob, verified, verify_stored
from licencegate.files.layers import Overlay, overlay
from licencegate.files.parsing import array, dig, shape_of, string
from licencegate.files.rooted import RootedTree
from licencegate.files.spool import ByteBudget, Stored
from licencegate.files.tree import Opened
from licencegate.model import Layer

_LONGEST_INSTRUCTION = 240
_REDRAW_SECONDS = 0.2
_SECRETS = re.compile(
    r"""(?i)(?<=://)[^/\s]*(?=@)|(?<=\?)[^\s"']+|(?:(?<=bearer )|(?<=basic )|(?<=\s-u )|(?<=--user ))[^\s"']+"""
    r"""|(?P<name>(?:token|secret|passw|pwd|key|auth|credential)[\w-]{0,40}(?:=|: ?)|(?:token|password) )"""
    r"""(?!bearer|basic)(?:"[^"]*"|'[^']*'|\S+)"""
)
"""A login or a query in an address, and the value of anything that is named like a secret."""


class Image(NamedTuple):
    tree: Overlay
    layers: Sequence[Layer]
    environ: dict[str, str] = {}  # noqa: RUF012
    command: str = ""
    """What it runs."""
    working_folder: str = ""
    closed: dict[str, str] = {}  # noqa: RUF012
    """The folders that could not be listed, each with the reason."""


class _LayerTar(Tar):
    most_members = limits.IMAGE_FILES


def open_image(path: str, name: str, platform: str | None, progress: Callable[[str, int, int], None] | None) -> Image:
    """`name` is what the user calls it."""
    if os.path.isdir(path):
        folder = RootedTree(path)
        if INDEX not in folder.files or "oci-layout" not in folder.files:
            return Image(overlay([folder], []), [Layer()], closed=folder.closed)
        top = folder.at("")
    else:
        top = open_archive(DiskTree("").at(path, name), kind=_LayerTar)
        whole = top.tree
        assert isinstance(whole, Tar)
        if "etc" in top.listing().folders or (INDEX not in whole.files and MANIFEST not in whole.files):
            return _exported(whole, name)
    manifest = chosen_manifest(top, name, platform)
    if manifest.platform.startswith("windows"):
        raise GateError(f"{name} is a Windows image, which licencegate does not read")
    opened = _open_layers(manifest.layers, name, progress)
    digests = [digest for _, digest in opened]
    with shape_of(f"the configuration of {name}"):
        settings = dig(manifest.config, "config")
        command = [*array(settings.get("Entrypoint")), *array(settings.get("Cmd"))]
        environ = dict(string(line).partition("=")[::2] for line in array(settings.get("Env")))
        return Image(
            overlay([tree for tree, _ in opened], digests),
            _described(digests, manifest.config),
            environ,
            Template(" ".join(map(string, command))).safe_substitute(environ),
            string(settings.get("WorkingDir") or "").strip("/"),
        )


def _exported(tree: Tar, name: str) -> Image:
    """What `docker export` writes: the files themselves."""
    if not tree.head("etc/os-release", 1):
        raise GateError(f"{name} is no image: it holds no {INDEX}, {MANIFEST} or etc/os-release")
    return Image(overlay([tree], []), [Layer()])


def _open_layers(
    blobs: Sequence[Blob], name: str, progress: Callable[[str, int, int], None] | None
) -> list[tuple[Tar, str]]:
    """Each with its digest. Hashing and unpacking leave the interpreter free, so threads can share them."""
    budget = ByteBudget(name, sum(Stored(place).size() for place in {blob.place for blob in blobs} if place.head(1)))
    pool = ThreadPoolExecutor(4 if hasattr(os, "pread") else 1)
    try:
        checks = {blob: pool.submit(verify_stored, blob, name) for blob in dict.fromkeys(blobs) if blob.stored}
        futures = {blob: pool.submit(_open_layer, blob, name, budget) for blob in dict.fromkeys(blobs)}
        steps: list[Future[Any]] = [*checks.values(), *futures.values()]
        for future in steps:
            is_waiting = True
            while is_waiting:
                is_waiting = bool(wait([future], _REDRAW_SECONDS).not_done)
                if progress:
                    progress("Reading layers", sum(one.done() for one in futures.values()), len(futures))
            future.result()
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()
    return [futures[blob].result() for blob in blobs]


def _open_layer(blob: Blob, name: str, budget: ByteBudget) -> tuple[Tar, str]:
    what = f"{blob.place.path} in {name}"
    # A builder may write no bytes at all for a step that changes nothing. Only a digest tells that from a cut layer.
    with closing(open_blob(blob, name)) as file:
        if not (file.size or blob.stored or blob.unpacked):
            raise GateError(f"{name} lacks {blob.place.path}")
    tree = open_archive(blob.place.called(what), kind=_LayerTar, budget=budget).tree
    assert isinstance(tree, Tar)
    # The size is known only once all is unpacked, so this finds a stream that is cut after the last file.
    whole = Opened(tree.content.size(), tree.content.read)
    return tree, blob.stored or verified(whole.pieces(), blob.unpacked, what)


def _described(digests: Sequence[str], config: dict[str, Any]) -> list[Layer]:
    """A history that has not one step for each layer cannot be matched with them."""
    steps = [string(one.get("created_by") or "") for one in array(config.get("history")) if not one.get("empty_layer")]
    steps = steps if len(steps) == len(digests) else [""] * len(digests)
    return [Layer(at + 1, digest, _instruction(steps[at])) for at, digest in enumerate(digests)]


def _instruction(step: str) -> str:
    """As the Dockerfile had it. Builders put the build arguments before a command, and those can be secret."""
    step = " ".join(step[: 64 * _LONGEST_INSTRUCTION].split()).removesuffix(" # buildkit")
    if re.match(r"(?:RUN )?\|\d+ ", step):
        # A value can hold spaces, so only the shell's name shows where the last one ends.
        shell = re.search(r" \S*sh(?: -\S+| pipefail)* -\w*c ", step)
        step = f"RUN {step[shell.end() :] if shell else '...'}"
    step = re.sub(r"^(?:RUN )?/bin/(?:ba)?sh -c ", "RUN ", step).removeprefix("RUN #(nop) ")
    step = _SECRETS.sub(lambda found: f"{found['name'] or ''}***", step)
    return step if len(step) <= _LONGEST_INSTRUCTION else f"{step[:_LONGEST_INSTRUCTION]}..."
