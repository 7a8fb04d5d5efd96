"""`ai.advise(..., weigh=...)`: a value for each action."""

import random

import pytest

from tests.ai.test_player import TABLES, decisions, start, use_engine
from tests.ai.test_yote_levels import position
from wye import ai, games
from wye.ai import montecarlo
from wye.ai.yinsh.levels import EFFORTS


def some_positions(name, seats, count):
    rng = random.Random(3)
    return rng.sample(list(decisions(start(name, seats), rng)), count)


@pytest.mark.parametrize(("name", "seats"), TABLES)
@pytest.mark.parametrize(("level", "seconds"), [(1, None), (4, None), (8, 0)])
def test_every_legal_action_gets_a_value_and_the_best_comes_first(name, seats, level, seconds, caplog):
    for state in some_positions(name, seats, 6):
        advice = ai.advise(state, level, seconds, seed=1, weigh=True)
        values = list(advice.values.values())
        assert sorted(advice.values) == sorted(state.legal_actions())
        assert values == sorted(values, reverse=True) and 0 <= values[-1] <= values[0] <= 1
        assert (advice.action, advice.value) == next(iter(advice.values.items()))
    assert not caplog.records


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("name", games.names())
def test_only_chance_makes_the_values_depend_on_the_seed(name, generic, monkeypatch, caplog):
    if generic:
        use_engine(monkeypatch, None)
    same = []
    for state in some_positions(name, 2, 3):
        pair = state.legal_actions()[:2]
        first = ai.advise(state, 2, seed=1, weigh=pair)
        assert set(first.values) == set(pair)
        assert first == ai.advise(state, 2, seed=1, weigh=pair[::-1])
        same.append(first == ai.advise(state, 2, seed=2, weigh=pair))
    assert all(same) != games.get(name).has_chance
    assert not caplog.records


@pytest.mark.parametrize("level", [1, 5])
def test_a_win_a_claim_and_a_loss_are_valued_exactly(level):
    values = ai.advise(position("...... ...... ...... ...... .BW..."), level, weigh=True).values
    assert (values["b1xd1"], values["draw"]) == (1, 0.5)
    values = ai.advise(position("...... ...... ...... ...... B.W..."), level, weigh=True).values
    assert values["a1-b1"] == 0


def test_weighing_keeps_to_the_levels_work():
    (state,) = some_positions("yinsh", 2, 1)
    assert ai.advise(state, 6, weigh=True).nodes <= EFFORTS[6].nodes + 100


def test_without_weighing_there_are_no_values():
    assert ai.advise(games.get("yote").new(), 1).values == {}


def test_an_illegal_action_is_named():
    state = games.get("yote").new()
    with pytest.raises(ValueError, match="cannot weigh 'z9'"):
        ai.advise(state, 1, weigh=["c3", "z9"])
    for weigh in ([], "c3", None):
        with pytest.raises(ValueError, match="weigh must be"):
            ai.advise(state, 1, weigh=weigh)


def test_values_still_arrive_when_every_search_fails(monkeypatch, caplog):
    use_engine(monkeypatch, None)
    monkeypatch.setattr(montecarlo, "weigh", lambda *question: 1 / 0)
    assert ai.advise(games.get("yote").new(), weigh=["c3", "a1"]).values == {"a1": 0.5, "c3": 0.5}
    assert len(caplog.records) == 2
