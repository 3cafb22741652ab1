"""Every coordinate, version and scope equals what `mvn dependency:list` prints."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from licencegate import audit
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.reactor import Reactor
from licencegate.ecosystems.maven.resolver import resolve
from licencegate.evidence.records import Records
from licencegate.files.disk import DiskTree
from licencegate.host import Host
from tests.ecosystems.maven.builds import LIST, LOCAL, pom, read_list, run_maven_offline, tags
from tests.ecosystems.maven.random_graphs import Build
from tests.support.repository import write
from tests.support.tools import need

REAL = Path(__file__).parents[2] / "fixtures" / "maven"
LOSERS_MATTER = (90, 137, 153, 194, 281, 309, 352, 364, 440, 474, 475)
"""In these graphs a version that loses still changes a scope or a package, through a cycle or a relocation."""
SEEDS = sorted({*range(*map(int, os.environ.get("LICENCEGATE_MAVEN_SEEDS", "0 80").split())), *LOSERS_MATTER})


def resolved(root):
    """For each module's folder, what `read_list` should give."""
    disk = DiskTree(str(root))
    site = Site(disk, disk, "", Host.current(), Records())
    models = Packages(site).models
    found = {}
    for module in Reactor(site, models).modules:
        nodes = list(resolve(models, module).children)
        for node in nodes:
            nodes += (child for child in node.children if child not in nodes)
        found[module.folder] = {
            (one.dependency.coordinates.name, one.dependency.slot[3], one.dependency.version): one.scope
            for one in nodes
        }
    return found


def as_reported(listed):
    """The widest scope of each release."""
    scopes = {key: "dev" if scope in ("test", "provided") else "runtime" for key, scope in listed.items()}
    return {(name, version): scope for (name, _, version), scope in sorted(scopes.items(), key=lambda row: row[1])}


def test_random_graphs(tmp_path):
    builds = [Build(seed) for seed in SEEDS]
    for build in builds:
        write(tmp_path, build.files)
    modules = "".join(tags(module=build.name) for build in builds)
    policy = "".join(f"[components.{build.name}]\n" for build in builds)
    write(tmp_path, {**LOCAL, "pom.xml": pom("all", packaging="pom", modules=modules), "licencegate.toml": policy})
    output = run_maven_offline(tmp_path)

    # Maven gives up where ranges cannot all be met.
    theirs = {one.name: read_list(file) for one in builds if (file := tmp_path / one.name / "list.txt").exists()}
    assert len(theirs) > 0.8 * len(builds), output
    assert sum(map(len, theirs.values())) > 5 * len(builds)
    assert theirs.keys() >= {f"m{seed}" for seed in LOSERS_MATTER}
    ours = resolved(tmp_path)
    assert {name: ours[name].items() ^ found.items() for name, found in theirs.items() if ours[name] != found} == {}
    reported = {one.name: {(p.name, p.version): p.scope for p in one.packages} for one in audit(tmp_path).components}
    assert {name: reported[name] for name in theirs} == {name: as_reported(found) for name, found in theirs.items()}


@pytest.mark.live
@pytest.mark.parametrize("name", sorted(path.name for path in REAL.iterdir()))
def test_real_graphs(name, tmp_path):
    root = Path(shutil.copytree(REAL / name, tmp_path / name))
    subprocess.run([need("mvn"), "-B", "-q", "compile", LIST, "-DoutputFile=list.txt"], cwd=root, check=True)
    ours = resolved(root)
    assert ours == {folder: read_list(root / folder / "list.txt") for folder in ours}
    judged = [package for package in audit(root).packages if package.scope == "runtime"]
    assert len(judged) > 90 and not [package.label for package in judged if package.verdict == "missing"]
    assert sum(package.verdict == "unknown" for package in judged) <= 0.02 * len(judged)
