"""The invented Go modules, the program that uses them, and what a gate must find in it."""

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
from tests.support.registries.go import GoProxy

HOST = "example.test"


def source(package: str, *imports: str) -> str:
    lines = "".join(f'import _ "{HOST}/{path}"\n' for path in imports)
    return f"package {package}\n\n{lines}" + ("\nfunc main() {}\n" if package == "main" else "")


def go_mod(name: str, *requirements: str) -> str:
    return f"module {HOST}/{name}\n\ngo 1.24\n" + "".join(f"\nrequire {HOST}/{path} v1.0.0\n" for path in requirements)


def _expected(scenario: str, *chain: str, version: str = "v1.0.0", scope: str = "runtime") -> Expected:
    return Expected(scenario, f"{HOST}/{chain[-1]}", version, scope, tuple(f"{HOST}/{name}" for name in chain))


# Go's alias is a replacement, and its second version of a name is a second major version.
PROGRAM = {
    "go.mod": go_mod("app", "nickname")
    + f"\nreplace {HOST}/nickname => {HOST}/RealName v1.0.0\n\ntool {HOST}/dev-tool\n",
    "main.go": source("main", "cycle-a", "leaf", "native", "nickname", "plain", "twice/v2"),
}
MEMBER = {"member/go.mod": go_mod("member", "member-only"), "member/member.go": source("member", "member-only")}

EXPECTED = [
    _expected(PLAIN, "plain"),
    _expected(PLAIN, "leaf"),
    _expected(PLAIN, "plain", "shared"),
    _expected(ALIAS, "RealName"),
    _expected(ALIAS, "RealName", "behind-alias"),
    _expected(TWO_VERSIONS, "plain", "twice"),
    _expected(TWO_VERSIONS, "twice/v2", version="v2.0.0"),
    _expected(DEV_ONLY, "dev-tool", scope="dev"),
    _expected(DEV_ONLY, "dev-tool", "dev-helper", scope="dev"),
    Expected(WORKSPACE_MEMBER, f"{HOST}/member-only", "v1.0.0"),
    _expected(PLAIN, "native"),
    _expected(ANOTHER_PLATFORM, "native", "foreign"),
    _expected(CYCLE, "cycle-a"),
    _expected(CYCLE, "cycle-a", "cycle-b"),
]

MODULES = {
    "plain": {"go.mod": go_mod("plain", "shared", "twice"), "lib.go": source("lib", "shared", "twice")},
    "RealName": {"go.mod": go_mod("nickname", "behind-alias"), "lib.go": source("lib", "behind-alias")},
    "dev-tool": {
        "go.mod": go_mod("dev-tool", "dev-helper", "shared"),
        "main.go": source("main", "dev-helper", "shared"),
    },
    "native": {"go.mod": go_mod("native", "foreign"), "lib.go": source("lib"), "lib_aix.go": source("lib", "foreign")},
    "cycle-a": {
        "go.mod": go_mod("cycle-a", "cycle-b"),
        "lib.go": source("lib", "cycle-b"),
        "inner/lib.go": source("lib"),
    },
    "cycle-b": {"go.mod": go_mod("cycle-b", "cycle-a"), "lib.go": source("lib", "cycle-a/inner")},
}


def publish(proxy: GoProxy) -> None:
    for name in ("leaf", "shared", "behind-alias", "dev-helper", "member-only", "foreign", "twice"):
        proxy.publish(f"{HOST}/{name}", "v1.0.0", {"lib.go": source("lib")})
    proxy.publish(f"{HOST}/twice/v2", "v2.0.0", {"lib.go": source("lib")})
    for name, files in MODULES.items():
        proxy.publish(f"{HOST}/{name}", "v1.0.0", files)
