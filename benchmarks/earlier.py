"""Times this checkout in turns with an earlier commit: cold, with a restored cache, and with nothing changed.

Usage: python -m benchmarks.earlier [DIR] [--commit REVISION] [--rounds N]

DIR is any installed repository. By default it is the one that benchmarks.run sets up.
"""

import argparse
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks.gate import WARM, cold_and_warm
from benchmarks.measure import Contender, Result, in_turns
from benchmarks.repository import go_variables
from benchmarks.shell import CHECKOUT, LICENCEGATE, outside_checkout, run
from benchmarks.toolbox import FOLDER

RELEASED = "dd94c05"


def installed(commit: str) -> Path:
    folder = FOLDER / f"licencegate@{commit}"
    if not (program := folder / "bin/licencegate").exists():
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/pip", "install", f"git+{CHECKOUT.as_uri()}@{commit}")
    return program


def compare(title: str, pair: Mapping[str, Contender], rounds: int) -> None:
    earlier, now = in_turns(pair, rounds).values()
    if not (isinstance(earlier, Result) and isinstance(now, Result)):
        raise SystemExit(f"{title}: {earlier}; {now}")
    ratio = earlier.seconds / now.seconds
    print(f"{title:<40}{earlier.seconds:>7.2f} s{now.seconds:>7.2f} s{ratio:>7.2f} times as fast", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dir", nargs="?", type=outside_checkout, default=f"{tempfile.gettempdir()}/licencegate-bench")
    parser.add_argument("--commit", default=RELEASED)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = f"{scratch}/cache"
        variables = go_variables(options.dir) | {"XDG_CACHE_HOME": cache}
        gates = installed(options.commit), LICENCEGATE
        earlier, now = (cold_and_warm(options.dir, 1, variables, gate)[WARM] for gate in gates)
        cold = [replace(one, before=["rm", "-rf", cache]) for one in (earlier, now)]
        # This gives every file a new ctime, as a fresh install does.
        kept = variables | {"XDG_CACHE_HOME": f"{scratch}/restored"}
        restored = replace(now, variables=kept, before=["chmod", "-R", "u+r", options.dir])
        print(f"{'':<40}{options.commit:>9}{'now':>9}")
        for title, pair in {
            "an empty cache": cold,
            "a restored cache, against an empty one": (cold[0], restored),
            "nothing changed": (earlier, now),
        }.items():
            compare(title, dict(zip(("earlier", "now"), pair, strict=True)), options.rounds)


if __name__ == "__main__":
    main()
