from collections import Counter

import pytest

import phylodep

SLAVIC = "((be,ru,uk)East,((cs,sk)Czechoslovak,pl,hsb)West,((hr,sr)Serbocroatian,sl)South)Slavic;"
SIZES = {
    "be": 1,
    "ru": 400,
    "uk": 9,
    "cs": 100,
    "sk": 4,
    "pl": 4,
    "hsb": 1,
    "hr": 4,
    "sr": 4,
    "sl": 4,
}
DRAWS = 60_000


def frequencies(sizes=SIZES, node="Slavic", **options):
    draws = phylodep.TreeSampler(SLAVIC, sizes, **options).draw(node, DRAWS)
    return {name: count / DRAWS for name, count in Counter(name for name, _ in draws).items()}


@pytest.mark.parametrize(
    ("scheme", "weights"),
    [
        # The paper's example: Serbocroatian is twice as likely as Slovenian, or as likely.
        ("branch", [4, 4, 4, 3, 3, 3, 3, 4, 4, 4]),
        ("recursive", [4, 4, 4, 2, 2, 4, 4, 3, 3, 6]),
        ("language", [1] * 10),
        ("square_root", [1, 20, 3, 10, 2, 2, 1, 2, 2, 2]),
    ],
)
def test_frequencies(scheme, weights):
    expected = {name: weight / sum(weights) for name, weight in zip(SIZES, weights, strict=True)}
    assert frequencies(scheme=scheme) == pytest.approx(expected, abs=0.006)


def test_branches_with_no_data_do_not_count():
    found = frequencies({"ru": 5, "uk": 0, "hr": 5, "sl": 5})
    assert found == pytest.approx({"ru": 0.5, "hr": 0.25, "sl": 0.25}, abs=0.006)


def test_draws_only_below_the_node():
    assert frequencies(node="South") == pytest.approx(
        {"hr": 0.25, "sr": 0.25, "sl": 0.5}, abs=0.006
    )


def test_sentences_are_uniform():
    counts = Counter(phylodep.TreeSampler(SLAVIC, SIZES).draw("uk", 9000))
    assert counts == pytest.approx({("uk", index): 1000 for index in range(9)}, abs=120)


def test_the_seed_decides():
    first, again, other = (
        phylodep.TreeSampler(SLAVIC, SIZES, seed=seed).draw("Slavic", 50) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("sizes", "node", "count", "message"),
    [
        ({"ru": 1}, "West", 1, "no sentences"),
        ({"ru": 1}, "Baltic", 1, "Baltic"),
        ({"lv": 1}, "Slavic", 1, "lv"),
        ({"ru": -1}, "Slavic", 1, "negative"),
        ({"East": 1}, "Slavic", 1, "only leaves"),
        ({"ru": 1}, "Slavic", -1, "negative"),
    ],
)
def test_refusals(sizes, node, count, message):
    with pytest.raises(ValueError, match=message):
        phylodep.TreeSampler(SLAVIC, sizes).draw(node, count)
