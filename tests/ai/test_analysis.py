import random

import msgspec
import pytest

from tests.games import kit
from wye import games
from wye.ai import analysis
from wye.ai.analysis import Analysis, analyse

AMPLE = 1000.0
"""Seconds that no test uses up, so that the level alone sets the work."""


def random_actions(name, options=None):
    return [action for _, action in kit.random_game(games.get(name), options, random.Random(2))][:-1]


def test_a_piece_given_away_is_the_biggest_mistake_and_the_graph_shows_it():
    report = analyse("yote", None, ["a1", "f5", "a5", "b1", "a1xc1", "xf5"], AMPLE, level=5)
    worst = report.mistakes[0]
    assert (worst.ply, worst.seat, worst.action) == (3, 1, "b1")
    assert worst.label in ("mistake", "blunder")
    assert worst.after == pytest.approx(worst.before - worst.loss)
    black = {point.ply: point.values[0] for point in report.graph}
    assert black[4] - black[3] > 0.2
    assert report.complete and len(report.decisions) == 6


def test_the_best_action_loses_nothing_and_a_forced_one_is_not_judged():
    options = {"mandatory_capture": True}
    assert [d.ply for d in analyse("yote", options, ["a1", "b1", "a1xc1"], AMPLE, 3).decisions] == [0, 1]
    capture = analyse("yote", None, ["a1", "f5", "a5", "b1", "a1xc1"], AMPLE, 4).decisions[-1]
    assert (capture.best, capture.label, capture.loss) == ("a1xc1", "best", 0)


@pytest.mark.parametrize(("name", "options"), [("yinsh", None), ("yote", None), ("yspahan", {"players": 3})])
def test_a_whole_match_gives_a_report_that_is_consistent_and_can_be_stored(name, options):
    actions = random_actions(name, options)
    report = analyse(name, options, actions, seconds=0.6, level=2)
    positions = [games.get(name).new(options)]
    for action in actions:
        positions.append(positions[-1].apply(action))
    assert report.decisions
    for decision in report.decisions:
        state = positions[decision.ply]
        assert (decision.seat, decision.action) == (state.to_act, actions[decision.ply])
        assert decision.best in state.legal_actions()
        assert 0 <= decision.after <= decision.before <= 1
    assert all(sum(point.values) == pytest.approx(1, abs=0.003) for point in report.graph)
    last = report.graph[-1]
    assert last.ply == len(actions)
    assert all(last.values[seat] == max(last.values) for seat in positions[-1].winners)
    losses = [mistake.loss for mistake in report.mistakes]
    assert losses == sorted(losses, reverse=True) and len(losses) <= analysis.BIGGEST_MISTAKES
    assert msgspec.json.decode(msgspec.json.encode(report), type=Analysis) == report


def test_a_match_too_long_for_the_time_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(analysis, "LEAST_SECONDS", AMPLE * analysis.SEARCH_SHARE / 10)
    actions = random_actions("yote")
    report = analyse("yote", None, actions, AMPLE, level=2)
    assert not report.complete and 5 <= len(report.decisions) <= 10
    assert report.decisions[-1].ply > len(actions) * 0.7


def test_a_match_with_no_actions_has_an_empty_report():
    assert analyse("yspahan", None, []) == Analysis([], [], [], complete=True)


def test_what_the_rules_or_the_clock_do_not_allow_is_refused():
    with pytest.raises(games.IllegalAction):
        analyse("yote", None, ["c3", "c3"])
    with pytest.raises(games.BadOptions):
        analyse("yote", {"preset": "new"}, [])
    with pytest.raises(ValueError, match="seconds must be"):
        analyse("yote", None, [], seconds=0)
