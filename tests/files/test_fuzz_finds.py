import pytest

from tests.support.fuzz_targets import FINDS, TARGETS, run, seeds


@pytest.mark.parametrize("target", TARGETS)
def test_the_fuzzer_starts_from_input_that_is_accepted(tmp_path, target):
    assert all(run(target, seed, tmp_path) is not None for seed in seeds(target))


@pytest.mark.parametrize("find", sorted(FINDS.glob("*/*")), ids=lambda path: f"{path.parent.name}-{path.name[:14]}")
def test_what_the_fuzzer_found_is_read_or_refused_alike_each_time(tmp_path, find):
    first, second = (run(find.parent.name, find.read_bytes(), tmp_path) for _ in range(2))
    assert first == second
