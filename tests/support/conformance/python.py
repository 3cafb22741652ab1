"""The invented Python packages, the project that uses them, and what a gate must find in it."""

from tests.support.conformance.scenario import (
    ALIAS,
    ANOTHER_PLATFORM,
    CYCLE,
    DEV_ONLY,
    PLAIN,
    TWO_VERSIONS,
    WORKSPACE_MEMBER,
    Expected,
)
from tests.support.registries.python import PythonIndex

# Python has no aliases. The nearest thing is one name under several spellings.
DEPENDENCIES = ["cycle-a", "native", "plain", "Real_Name"]
FORKED_DEPENDENCIES = ["twice==1.0.0; python_version < '3.10'", "twice==2.0.0; python_version >= '3.10'"]
DEV_DEPENDENCIES = ["dev-tool"]
MEMBER_DEPENDENCIES = ["member-only"]

EXPECTED = [
    Expected(PLAIN, "plain", "1.0.0", via=("plain",)),
    Expected(PLAIN, "leaf", "1.0.0", via=("plain", "leaf")),
    Expected(PLAIN, "shared", "1.0.0", via=("plain", "shared")),
    Expected(ALIAS, "real-name", "1.0.0", via=("real-name",)),
    Expected(ALIAS, "behind-alias", "1.0.0", via=("real-name", "behind-alias")),
    Expected(TWO_VERSIONS, "twice", "1.0.0", via=("twice",)),
    Expected(TWO_VERSIONS, "twice", "2.0.0", via=("twice",)),
    Expected(DEV_ONLY, "dev-tool", "1.0.0", "dev", ("dev-tool",)),
    Expected(DEV_ONLY, "dev-helper", "1.0.0", "dev", ("dev-tool", "dev-helper")),
    Expected(WORKSPACE_MEMBER, "member-only", "1.0.0"),
    Expected(PLAIN, "native", "1.0.0", via=("native",)),
    Expected(ANOTHER_PLATFORM, "foreign", "1.0.0", via=("native", "foreign")),
    Expected(CYCLE, "cycle-a", "1.0.0", via=("cycle-a",)),
    Expected(CYCLE, "cycle-b", "1.0.0", via=("cycle-a", "cycle-b")),
]

REQUIREMENTS = {
    "plain": ["leaf>=1.0", "shared>=1.0"],
    "Real.Name": ["Behind_Alias>=1.0"],
    "dev-tool": ["dev-helper>=1.0", "shared>=1.0"],
    "native": ["foreign>=1.0; sys_platform == 'aix'"],
    "cycle-a": ["cycle-b>=1.0"],
    "cycle-b": ["cycle-a>=1.0"],
}


def publish(index: PythonIndex) -> None:
    for name in ("leaf", "shared", "behind.alias", "dev-helper", "member-only", "foreign", "twice"):
        index.publish(name, "1.0.0")
    index.publish("twice", "2.0.0")
    for name, requirements in REQUIREMENTS.items():
        index.publish(name, "1.0.0", [f"Requires-Dist: {requirement}" for requirement in requirements])
