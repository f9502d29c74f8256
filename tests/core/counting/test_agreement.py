from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Label, cohens_kappa
from core.counting.labels import COUNTED


def pairs_from(table):
    cells = product(range(len(table)), repeat=2)
    return [(COUNTED[i], COUNTED[j]) for i, j in cells for _ in range(table[i][j])]


# The expected values agree with scikit-learn's cohen_kappa_score.
@pytest.mark.parametrize(
    ("table", "kappa"),
    [
        ([[20, 5], [10, 15]], 0.4),
        ([[45, 15], [25, 15]], 0.1304),
        ([[25, 35], [5, 35]], 0.2593),
        ([[0, 5], [5, 0]], -1),
        ([[0, 4], [0, 0]], 0),
    ],
)
def test_known_values(table, kappa):
    assert float(cohens_kappa(pairs_from(table))) == pytest.approx(kappa, abs=5e-5)


def test_undefined_where_chance_explains_everything():
    assert cohens_kappa([(Label.POSITIVE, Label.POSITIVE)] * 5) is None
    assert cohens_kappa([]) is None


@given(st.lists(st.tuples(st.sampled_from(COUNTED), st.sampled_from(COUNTED)), min_size=1))
def test_it_matches_the_definition_by_shuffled_pairs(pairs):
    observed = Fraction(sum(a == b for a, b in pairs), len(pairs))
    chance = Fraction(sum(a == b for a, _ in pairs for _, b in pairs), len(pairs) ** 2)
    assert cohens_kappa(pairs) == (None if chance == 1 else (observed - chance) / (1 - chance))
