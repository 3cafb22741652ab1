"""The invented npm packages, the project that uses them, and what a gate must find in it."""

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
from tests.support.registries.npm import NpmRegistry

DEPENDENCIES = {
    "cycle-a": "^1.0.0",
    "native": "^1.0.0",
    "nickname": "npm:@acme/real-name@^1.0.0",
    "plain": "^1.0.0",
    "plain_plugin": "^1.0.0",
    "twice": "^2.0.0",
}
DEV_DEPENDENCIES = {"dev-tool": "^1.0.0"}
MEMBER = {
    "name": "member",
    "version": "0.1.0",
    "dependencies": {"member-only": "^1.0.0"},
    "devDependencies": {"member-dev": "^1.0.0"},
}

EXPECTED = [
    Expected(PLAIN, "plain", "1.0.0", via=("plain",)),
    Expected(PLAIN, "plain_plugin", "1.0.0", via=("plain_plugin",)),
    Expected(PLAIN, "leaf", "1.0.0", via=("plain", "leaf")),
    Expected(PLAIN, "shared", "1.0.0", via=("plain", "shared")),
    Expected(ALIAS, "@acme/real-name", "1.0.0", via=("@acme/real-name",)),
    Expected(ALIAS, "behind-alias", "1.0.0", via=("@acme/real-name", "behind-alias")),
    Expected(TWO_VERSIONS, "twice", "1.0.0", via=("plain", "twice")),
    Expected(TWO_VERSIONS, "twice", "2.0.0", via=("twice",)),
    Expected(DEV_ONLY, "dev-tool", "1.0.0", "dev", ("dev-tool",)),
    Expected(DEV_ONLY, "dev-helper", "1.0.0", "dev", ("dev-tool", "dev-helper")),
    Expected(DEV_ONLY, "twice", "3.0.0", "dev", ("dev-tool", "twice")),
    Expected(WORKSPACE_MEMBER, "member-only", "1.0.0"),
    Expected(WORKSPACE_MEMBER, "member-dev", "1.0.0", "dev"),
    Expected(PLAIN, "native", "1.0.0", via=("native",)),
    Expected(ANOTHER_PLATFORM, "foreign", "1.0.0", via=("native", "foreign")),
    Expected(CYCLE, "cycle-a", "1.0.0", via=("cycle-a",)),
    Expected(CYCLE, "cycle-b", "1.0.0", via=("cycle-a", "cycle-b")),
]


def publish(registry: NpmRegistry) -> None:
    """None declares a licence, so that no lockfile is evidence and all formats give the same verdicts."""
    for name in ("leaf", "shared", "behind-alias", "dev-helper", "member-only", "member-dev"):
        registry.publish(name, "1.0.0")
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        registry.publish("twice", version)
    registry.publish("plain", "1.0.0", dependencies={"leaf": "^1.0.0", "shared": "^1.0.0", "twice": "^1.0.0"})
    # pnpm writes a resolved peer into the key, after an underscore in its oldest format.
    registry.publish("plain_plugin", "1.0.0", peerDependencies={"plain": "^1.0.0"})
    registry.publish("@acme/real-name", "1.0.0", dependencies={"behind-alias": "^1.0.0"})
    registry.publish("dev-tool", "1.0.0", dependencies={"dev-helper": "^1.0.0", "shared": "^1.0.0", "twice": "^3.0.0"})
    registry.publish("native", "1.0.0", optionalDependencies={"foreign": "^1.0.0"})
    registry.publish("foreign", "1.0.0", os=["aix"])
    registry.publish("cycle-a", "1.0.0", dependencies={"cycle-b": "^1.0.0"})
    registry.publish("cycle-b", "1.0.0", dependencies={"cycle-a": "^1.0.0"})
