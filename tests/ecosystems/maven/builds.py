"""POMs, jars and local repositories for the tests, and the real Maven as their oracle."""

import io
import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.tools import need

GROUP = "test.example"
LIST = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list"
PLUGINS = Path(__file__).parents[3] / ".tools" / "maven"
LOCAL = {".mvn/maven.config": "-Dmaven.repo.local=.m2"}
"""Makes `.m2` in the project the local repository."""
_LISTED = re.compile(r"^ +([^\s:]+):([^\s:]+):[^\s:]+:(?:([^\s:]+):)?([^\s:]+):([a-z]+)(?![\w.:-])", re.MULTILINE)


def tags(**values):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in values.items() if value is not None)


def dependency(artifact, version="1", *, group=GROUP, without=(), **more):
    excluded = "".join(tags(exclusion=tags(groupId=group, artifactId=name)) for name in without) or None
    return tags(dependency=tags(groupId=group, artifactId=artifact, version=version, exclusions=excluded, **more))


def bom(artifact, version="1"):
    return dependency(artifact, version, type="pom", scope="import")


def parent(artifact, version="1", **more):
    return tags(groupId=GROUP, artifactId=artifact, version=version, **more)


def section(needs=(), manages=(), **more):
    managed = tags(dependencies="".join(manages)) if manages else None
    return tags(dependencies="".join(needs) or None, dependencyManagement=managed, **more)


def pom(artifact, version="1", needs=(), licences=(), *, group=GROUP, header="", **more):
    """A licence is a name, or the tags of one."""
    listed = "".join(tags(license=one if one[:1] == "<" else tags(name=one)) for one in licences) or None
    own = tags(modelVersion="4.0.0", groupId=group, artifactId=artifact, version=version, licenses=listed)
    return f"{header and f'<!--{header}-->'}<project>{own}{section(needs, **more)}</project>"


def jar(files=(), compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\n", **dict(files)}.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def carried(artifact, version="1", licences=(), group=GROUP, **more):
    """The files that Maven puts into a jar."""
    folder = f"META-INF/maven/{group}/{artifact}"
    properties = f"groupId={group}\nartifactId={artifact}\nversion={version}\n"
    return {
        f"{folder}/pom.xml": pom(artifact, version, licences=licences, group=group, **more),
        f"{folder}/pom.properties": properties,
    }


def stem(artifact, version="1"):
    return f".m2/test/example/{artifact}/{version}/{artifact}-{version}"


def published(artifact, version="1", needs=(), licences=("MIT",), files=(), **more):
    """A release in the local repository. With `files=None` it has no jar."""
    found = {f"{stem(artifact, version)}.pom": pom(artifact, version, needs, licences, **more)}
    return found if files is None else {**found, f"{stem(artifact, version)}.jar": jar(files)}


def listed_versions(artifact, *versions):
    listed = tags(versioning=tags(versions="".join(tags(version=one) for one in versions)))
    return {f".m2/test/example/{artifact}/maven-metadata-local.xml": tags(metadata=listed)}


def app(*needs, **more):
    return {**LOCAL, "pom.xml": pom("app", needs=needs, **more)}


def read_list(file):
    """What `dependency:list` wrote: the scope of each name, classifier and version."""
    rows = _LISTED.findall(Path(file).read_text("utf-8"))
    return {(f"{group}:{name}", classifier, version): scope for group, name, classifier, version, scope in rows}


def run_maven_offline(root):
    """Writes `list.txt` in each module that Maven can resolve from `.m2`."""
    mvn = need("mvn")
    if not PLUGINS.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `make .tools/maven` first")
    for folder in PLUGINS.iterdir():
        (root / ".m2" / folder.name).symlink_to(folder)
    # Java does not take the home folder from HOME.
    options = f"-Duser.home={os.environ['HOME']} -Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    command = [mvn, "--offline", "--batch-mode", "--quiet", "--fail-never", LIST, "-DoutputFile=list.txt"]
    environ = {**os.environ, "MAVEN_OPTS": options}
    return subprocess.run(command, cwd=root, env=environ, capture_output=True, text=True, timeout=900).stdout
