"""Which layers an image has, from OCI's index or from the manifest of `docker save`."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from licencegate.errors import GateError
from licencegate.files.parsing import array, dig, load_json, shape_of, string, table
from licencegate.files.tree import Opened, Place

INDEX, MANIFEST = "index.json", "manifest.json"
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}")
_MOST_MANIFESTS = 1000
_MOST_LAYERS = 500
_MACHINES = {"x86_64": "amd64", "x64": "amd64", "aarch64": "arm64"}
_USUAL_VARIANTS = {"amd64": "v1", "arm64": "v8", "arm": "v7"}


class Blob(NamedTuple):
    place: Place
    stored: str | None
    """The digest of its bytes as they lie there."""
    unpacked: str | None = None


class ImageManifest(NamedTuple):
    platform: str
    config: dict[str, Any]
    layers: list[Blob]


def chosen_manifest(top: Place, name: str, platform: str | None) -> ImageManifest:
    """`name` is what the user calls the image."""
    with shape_of(name):
        absent: list[str] = []
        found = list(_from_index(top, name, absent) if INDEX in top.listing().files else _from_docker(top, name))
    fitting = [one for one in found if platform is None or _spelt(one.platform) == _spelt(platform)]
    platforms = sorted({one.platform for one in found})
    if absent and not fitting:
        raise GateError(f"{name} lacks {absent[0]}" + f", and holds only {', '.join(platforms)}" * bool(found))
    if not fitting:
        raise GateError(f"{name} holds no image" + f" for {platform}, only for {', '.join(platforms)}" * bool(found))
    if len({one.platform for one in fitting}) > 1:
        raise GateError(f"{name} holds images for {', '.join(platforms)}; choose one with --platform")
    if len(fitting) > 1:
        raise GateError(f"{name} holds {len(fitting)} images; save each in an archive of its own")
    return fitting[0]


def _spelt(platform: str) -> tuple[str, str, str]:
    system, machine, variant = [*platform.lower().removesuffix("/musl").split("/"), "", ""][:3]
    machine = _MACHINES.get(machine, machine)
    return system, machine, variant or _USUAL_VARIANTS.get(machine, "")


def _from_index(top: Place, name: str, absent: list[str]) -> Iterator[ImageManifest]:
    """Docker saves the index of every platform, and only the blobs of those that it had pulled."""
    pending = list(array(_document(Blob(top / INDEX, None), name).get("manifests")))
    seen: set[str] = set()
    for entry in pending:
        blob = _blob(top, entry)
        if len(pending) > _MOST_MANIFESTS:
            raise GateError(f"{name} lists more than {_MOST_MANIFESTS:,} manifests")
        if blob.place.path in seen or dig(entry, "platform").get("os") == "unknown":
            continue
        seen.add(blob.place.path)
        if not blob.place.head(1):
            absent.append(blob.place.path)
        elif "manifests" in (document := _document(blob, name)):
            pending += array(document["manifests"])
        elif _is_of_an_image(document):
            layers = [_blob(top, layer) for layer in array(document["layers"])]
            yield _manifest(name, _document(_blob(top, document["config"]), name), layers, dig(entry, "platform"))


def _is_of_an_image(manifest: dict[str, Any]) -> bool:
    """An index can list signatures and attestations too."""
    kinds = [string(one.get("mediaType", "tar")) for one in array(manifest["layers"])]
    return not kinds or any("tar" in kind for kind in kinds)


def _from_docker(top: Place, name: str) -> Iterator[ImageManifest]:
    listed = load_json(b'{"images": %b}' % ((top / MANIFEST).read() or b"[]"), f"{MANIFEST} in {name}")["images"]
    for entry in {string(table(one)["Config"]): one for one in array(listed)}.values():
        config, *layers = (top / string(path) for path in (entry["Config"], *array(entry["Layers"])))
        named = re.fullmatch(r"(?:sha256:|blobs/sha256/)?([0-9a-f]{64})(?:\.json)?", config.path)
        blobs = [Blob(one, _named_digest(one.path)) for one in layers]
        yield _manifest(name, _document(Blob(config, named and f"sha256:{named[1]}"), name), blobs, {})


def _named_digest(path: str) -> str | None:
    digest = path.removeprefix("blobs/").replace("/", ":")
    return digest if _DIGEST.fullmatch(digest) else None


def _manifest(name: str, config: dict[str, Any], layers: list[Blob], platform: dict[str, Any]) -> ImageManifest:
    digests = [_digest(one) for one in array(dig(config, "rootfs").get("diff_ids"))]
    if len(layers) > _MOST_LAYERS:
        raise GateError(f"{name} has more than {_MOST_LAYERS} layers")
    if digests and len(digests) != len(layers):
        raise GateError(f"{name} lists {len(layers)} layers in its manifest, and {len(digests)} in its configuration")
    words = (string((platform or config).get(key) or "") for key in ("os", "architecture", "variant"))
    layers = [one._replace(unpacked=digests[at]) for at, one in enumerate(layers)] if digests else layers
    return ImageManifest("/".join(filter(None, words)) or "an unnamed platform", config, layers)


def _digest(written: object) -> str:
    if not _DIGEST.fullmatch(digest := string(written)):
        raise ValueError(f"{digest[:80]!r} is not a digest")
    return digest


def _blob(top: Place, descriptor: dict[str, Any]) -> Blob:
    digest = _digest(descriptor["digest"])
    return Blob(top / f"blobs/{digest.replace(':', '/')}", digest)


def _document(blob: Blob, name: str) -> dict[str, Any]:
    what = f"{blob.place.path} in {name}"
    if blob.stored:
        verify_stored(blob, name)
    if (content := blob.place.read()) is None:
        raise GateError(f"{name} lacks {blob.place.path}")
    return load_json(content, what)


def open_blob(blob: Blob, name: str) -> Opened:
    if (file := blob.place.open()) is None:
        raise GateError(f"{name} lacks {blob.place.path}")
    return file


def verify_stored(blob: Blob, name: str) -> str:
    with closing(open_blob(blob, name)) as file:
        return verified(file.pieces(), blob.stored, f"{blob.place.path} in {name}")


def verified(pieces: Iterable[bytes], expected: str | None, what: str) -> str:
    """The digest of the bytes."""
    digest = hashlib.new((expected or "sha256").partition(":")[0])
    for piece in pieces:
        digest.update(piece)
    found = f"{digest.name}:{digest.hexdigest()}"
    if expected not in (None, found):
        raise GateError(f"{what} does not have its digest: it is damaged or cut short")
    return found
