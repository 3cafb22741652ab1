import pytest

from tests.support.repository import write


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda document: write(tmp_path, {"bom.json": document}) / "bom.json"
