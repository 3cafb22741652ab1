"""What `make test` puts in .tools."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def built(name):
    """Where it is absent the test skips, or fails in CI."""
    path = ROOT / ".tools" / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"run: make .tools/{name}")
    return path
