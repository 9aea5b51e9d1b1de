import pytest

from fuzzing import TARGETS, fuzz


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_is_accepted_or_refused_cleanly(target, lemma_model, tmp_path):
    outcomes = fuzz(target, lemma_model, tmp_path, range(400))
    assert min(outcomes["accepted"], outcomes["refused"]) > 20
