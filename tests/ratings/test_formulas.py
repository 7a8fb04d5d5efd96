"""The versions of the rating model, whose values must never change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openskill.models import BradleyTerryFull, PlackettLuce

from tests.ratings.simulation import Pool, collusion, predictions
from wye.core.clock import DAY
from wye.matches.model.result import ranked
from wye.ratings import formulas
from wye.ratings.model import Standing, Weighing, rate

SEATS = st.tuples(st.floats(500, 2800), st.floats(40, 340), st.integers(1, 4))
FIELD = [Standing(1700_000, 90_000), Standing(), Standing(1450_000, 200_000), Standing(1300_000, 120_000)]


def whole(seats):
    return tuple(tuple(1000 * (one != other) for other in range(seats)) for one in range(seats))


def by_openskill(kind, beliefs, places):
    model = kind(beta=125, tau=10, gamma=lambda *_: 1.0)
    rated = model.rate([[model.rating(*one)] for one in beliefs], ranks=list(places))
    return [pytest.approx((one.mu, one.sigma), abs=1e-9) for (one,) in rated]


@given(st.lists(SEATS, min_size=2, max_size=4))
def test_version_1_is_openskills_plackett_luce(seats):
    beliefs, places = [seat[:2] for seat in seats], ranked([seat[2] for seat in seats])
    assert formulas.plackett_luce(beliefs, places) == by_openskill(PlackettLuce, beliefs, places)


@given(SEATS, SEATS)
def test_version_2_is_openskills_bradley_terry_for_two(one, other):
    beliefs, places = [one[:2], other[:2]], ranked([one[2], other[2]])
    ours = formulas.bradley_terry(beliefs, places, [0, 0], [[0, 1], [1, 0]])
    assert ours == by_openskill(BradleyTerryFull, beliefs, places)


def test_fixed_values():
    def values(weighing):
        return [(one.mu, one.sigma) for one in rate(FIELD, [3, 1, 1, 4], weighing)]

    assert values(None) == [(1699044, 89883), (1562588, 333705), (1472363, 197430), (1286202, 119173)]
    assert values(Weighing((400, 0, 3, 0), whole(4))) == [
        (1652148, 175436),
        (1639631, 304739),
        (1519473, 188075),
        (1278999, 117724),
    ]
    assert [formulas.weight(*one) for one in ((None, 2), (5, 0), (30, 5))] == [1, 0.25, 0.25]


def test_joint_winners_gain_more_than_third():
    after = rate([Standing()] * 4, [1, 1, 3, 4], Weighing((0,) * 4, whole(4)))
    assert [one.rating - 1500 for one in after] == [117, 117, -58, -175]


def test_a_year_away_makes_a_rating_move_further():
    def gain(days):
        pool = Pool(2)
        for number in range(40):
            pool.count(["Ann", "Bo"], [1, 1], (1 + 3 * number) * DAY)
        pool.count(["Ann", "Bo"], [1, 2], (120 + days) * DAY)
        return pool.standing("Ann").rating - 1500

    assert gain(365) > 2 * gain(1) > 0


def test_a_long_series_of_one_pair_earns_little_more_than_a_short_one():
    assert (
        collusion(2, 100, 1, 10).rating
        < collusion(2, 10, 1, 10).rating + 50
        < collusion(1, 100, 1, 10).rating
    )


@pytest.mark.parametrize("seats", [2, 4])
def test_version_2_predicts_as_well_as_version_1(seats):
    old, new = (predictions(version, 60, seats, 800, seed=0)[0] for version in (1, 2))
    assert new < old + 0.005
