"""Finds the real programs that some tests run."""

import os
import shutil

import pytest


def need(name: str) -> str:
    """Returns the program's path. Where it is absent the test skips, or fails in CI, where a skip would go unseen."""
    path = shutil.which(name)
    if path:
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and CI must run every test", pytrace=False)
    pytest.skip(f"{name} is not installed")
