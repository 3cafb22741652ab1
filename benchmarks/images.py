"""Times licencegate beside Trivy on real images. The first time it needs debootstrap, root, npm and the network."""

import argparse
import gzip
import hashlib
import json
import shutil
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.gate import cold_and_warm
from benchmarks.measure import Contender, Run, in_turns, print_results
from benchmarks.repository import set_up_api, set_up_web
from benchmarks.shell import outside_checkout, run
from benchmarks.toolbox import tool

IMAGES = {"base": (), "base-gzip": (), "application": ("api", "web")}
"""The parts of the benchmark repository that each has, in layers of their own."""
SMALLEST = 80


def set_up_debian(root: Path) -> None:
    """As the official image has it, with no downloaded packages."""
    run("debootstrap", "--variant=minbase", "bookworm", root)
    for folder in ("var/cache/apt", "var/lib/apt/lists"):
        shutil.rmtree(root / folder)


def digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def save(image: Path, layers: Mapping[str, Path], *, is_gzip: bool = False) -> None:
    """As `docker save` does. `layers` maps a place in the image to the folder that is copied there."""
    digests, blobs = [], []
    with tarfile.open(image, "w") as whole, tempfile.TemporaryDirectory() as scratch:

        def add(file: Path, name: str = "") -> str:
            whole.add(file, name := name or f"blobs/sha256/{digest_of(file)}")
            return name

        for place, folder in layers.items():
            run("tar", "-cf", file := Path(scratch, "file"), "-C", folder, f"--transform=s,^\\.,./{place},S", ".")
            digests.append(digest_of(file))
            if is_gzip:
                file.write_bytes(gzip.compress(file.read_bytes(), 6))
            blobs.append(add(file))
        config = {"os": "linux", "architecture": "amd64", "config": {}}
        history = [{"created_by": f"COPY {folder.name} /{place}"} for place, folder in layers.items()]
        rootfs = {"type": "layers", "diff_ids": [f"sha256:{digest}" for digest in digests]}
        file.write_text(json.dumps(config | {"rootfs": rootfs, "history": history}))
        file.write_text(json.dumps([{"Config": add(file), "RepoTags": ["bench:latest"], "Layers": blobs}]))
        add(file, "manifest.json")


def set_up(folder: Path, name: str) -> Path:
    folder.mkdir(exist_ok=True)
    makers = {"debian": set_up_debian, "api": set_up_api, "web": set_up_web}
    for part in ("debian", *IMAGES[name]):
        if not (folder / part).exists():
            makers[part](folder / part)
    if not (image := folder / f"{name}.tar").exists():
        layers = {".": folder / "debian", **{f"srv/{part}": folder / part for part in IMAGES[name]}}
        save(image, layers, is_gzip=name.endswith("gzip"))
    return image


def trivy(image: Path, variables: dict[str, str], *options: str) -> Contender:
    def count(done: Run) -> int:
        results = json.loads(done.stdout)["Results"]
        return len({(r["Target"], found["PkgName"]) for r in results for found in r.get("Licenses", [])})

    offline = ("--offline-scan", "--skip-db-update", "--skip-version-check", "--disable-telemetry")
    command = [tool("trivy"), "image", "--scanners", "license", "--format", "json", "--quiet", *offline, *options]
    return Contender([*command, "--input", image], count, SMALLEST, variables=variables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = f"{tempfile.gettempdir()}/licencegate-images"
    parser.add_argument("folder", nargs="?", type=outside_checkout, default=default)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=IMAGES, default=list(IMAGES))
    options = parser.parse_args()
    for name in options.only:
        image = set_up(options.folder, name)
        with tempfile.TemporaryDirectory() as cache:
            variables = {"XDG_CACHE_HOME": cache}
            contenders = cold_and_warm(image, SMALLEST, variables)
            contenders["trivy, cold"] = trivy(image, variables, "--cache-backend", "memory")
            contenders["trivy, warm"] = trivy(image, variables)
            for contender in contenders.values():
                contender.cwd = options.folder
            results = in_turns(contenders, options.rounds)
        print_results(f"{name} ({image.stat().st_size >> 20:,} MiB)", results)


if __name__ == "__main__":
    main()
