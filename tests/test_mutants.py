from pathlib import Path

import pytest

from scripts.mutants.faults import PRODUCT

CHECKOUT = Path(__file__).parent.parent


@pytest.mark.parametrize("fault", PRODUCT, ids=lambda fault: fault.name)
def test_each_deliberate_fault_still_applies(fault):
    """`make mutants` is too slow for every commit, so this keeps its list from going stale in between."""
    assert (CHECKOUT / fault.file).read_text("utf-8").count(fault.old) == 1
    assert (CHECKOUT / fault.tests).exists()
