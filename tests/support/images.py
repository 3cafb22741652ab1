"""Small container images, in each form that a builder saves."""

import gzip
import hashlib
import json
import sys

from tests.support.packing import tarred
from tests.support.repository import distribution, gate, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SITE = "usr/local/lib/python3.11/site-packages"
PACKERS = {"tar": lambda data: data, "tar+gzip": lambda data: gzip.compress(data, mtime=0), "tar+zstd": zstd.compress}


def copyright_file(licence, more=""):
    return f"Format: https://example.test/1.0/\n\nFiles: *\nCopyright: 2001 Other Project\nLicense: {licence}\n{more}"


def debian(licences=(("shell", "GPL-3+"),), owned=()):
    """`owned` maps a package to its further files."""
    files = {"etc/os-release": 'ID=debian\nVERSION_ID="12"\n', "var/lib/dpkg/status": ""}
    for name, licence in dict(licences).items():
        files["var/lib/dpkg/status"] += (
            f"Package: {name}\nStatus: install ok installed\nArchitecture: amd64\nSource: {name}-src (1.0-1)\n"
            "Version: 1:1.0-1+b1\nDescription: short\n long\n .\n more\n\n"
        )
        own = {f"usr/share/doc/{name}/copyright": copyright_file(licence), **dict(owned).get(name, {})}
        files |= {**own, f"var/lib/dpkg/info/{name}.list": "".join(f"/{path}\n" for path in own)}
    return files


def wheel(name, licence, files=(), site=SITE, version="1.0"):
    code = {f"{name}/__init__.py": "", **dict(files)}
    record = {"RECORD": "".join(f"{path},,\n" for path in code)}
    metadata = distribution(name, version, f"License-Expression: {licence}", files=record, site=site)
    return metadata | {f"{site}/{path}": content for path, content in code.items()}


def node_package(folder, licence, **more):
    name = folder.rpartition("node_modules/")[2]
    manifest = {"name": name, "version": "1.0.0", "license": licence, **more}
    return {f"{folder}/package.json": json.dumps(manifest), f"{folder}/index.js": ""}


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def _config(tars, steps, machine, settings):
    history = [{"created_by": step} for step in steps or [f"RUN step {at + 1}" for at in range(len(tars))]]
    history.insert(1, {"created_by": "ENV A=1", "empty_layer": True})
    rootfs = {"type": "layers", "diff_ids": list(map(digest, tars))}
    return {"os": "linux", "architecture": machine, "rootfs": rootfs, "history": history, "config": settings}


def _tars(layers):
    return [layer if isinstance(layer, bytes) else tarred(layer) for layer in layers]


def saved(*layers, steps=(), **settings):
    """The files of a `docker save` archive in the older form, which has no index."""
    tars = _tars(layers)
    config = json.dumps(_config(tars, steps, "amd64", settings)).encode()
    name, files = f"{digest(config)[7:]}.json", {f"{at}/layer.tar": tar for at, tar in enumerate(tars)}
    return {"manifest.json": json.dumps([{"Config": name, "Layers": list(files)}]), name: config, **files}


def layout(*layers, steps=(), packing="tar+gzip", others=(), **settings):
    """The files of an OCI layout. `others` maps a further machine to its layers."""
    files = {"oci-layout": '{"imageLayoutVersion": "1.0.0"}'}

    def blob(kind, content, **more):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        files[f"blobs/{digest(data).replace(':', '/')}"] = data
        return {"mediaType": f"application/vnd.oci.image.{kind}", "digest": digest(data), "size": len(data), **more}

    manifests = []
    for machine, own in {"amd64": layers, **dict(others)}.items():
        config = blob("config.v1+json", _config(tars := _tars(own), steps, machine, settings))
        packed = [blob(f"layer.v1.{packing}", PACKERS[packing](tar)) for tar in tars]
        manifest = {"schemaVersion": 2, "config": config, "layers": packed}
        manifests.append(blob("manifest.v1+json", manifest, platform={"os": "linux", "architecture": machine}))
    if others:
        manifests = [blob("index.v1+json", {"schemaVersion": 2, "manifests": manifests})]
    return files | {"index.json": json.dumps({"schemaVersion": 2, "manifests": manifests})}


def archive(folder, files, name="image.tar"):
    return write(folder, {name: tarred(files)}) / name


def report(image, *arguments, cwd=None):
    """The JSON report, with its packages by name."""
    done = gate("check", image, "--format", "json", *arguments, cwd=cwd or image.parent)
    assert done.returncode < 2, done.stderr
    found = json.loads(done.stdout)
    return found | {"by_name": {p["name"]: p for component in found["components"] for p in component["packages"]}}


def verdicts(image, *arguments, **options):
    return {name: f"{p['verdict']} {p['scope']}" for name, p in report(image, *arguments, **options)["by_name"].items()}
