import random
from types import SimpleNamespace

import pytest

from wye import ai, games
from wye.ai import montecarlo, player

TABLES = [(name, seats) for name in games.names() for seats in games.get(name).seat_counts]


def start(name, seats):
    game = games.get(name)
    return game.new({"players": seats} if len(game.seat_counts) > 1 else {})


def decisions(state, rng):
    """Each position of a random game in which a seat has a choice."""
    while state.to_act is not None:
        if state.to_act == games.CHANCE:
            state = state.apply(state.sample_chance(rng))
            continue
        if not state.forced_action():
            yield state
        state = state.apply(rng.choice(state.legal_actions()))


def use_engine(monkeypatch, search):
    monkeypatch.setattr(player, "engine_for", lambda game: search and SimpleNamespace(search=search))


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_every_game_and_seat_count_plays_to_the_end_at_every_level(name, seats, caplog):
    state, rng, levels = start(name, seats), random.Random(1), []
    while state.to_act is not None:
        if state.to_act == games.CHANCE:
            state = state.apply(state.sample_chance(rng))
        else:
            levels.append(ai.LEVELS[len(levels) % len(ai.LEVELS)])
            state = state.apply(ai.choose(state, levels[-1], seconds=0.001, seed=len(levels)))
    assert set(levels) == set(ai.LEVELS)
    assert not caplog.records


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_what_a_seat_cannot_see_does_not_change_its_choice(name, seats):
    rng = random.Random(2)
    positions = list(decisions(start(name, seats), rng))
    for state in rng.sample(positions[len(positions) // 2 :], 3):
        twin = games.get(name).from_view(state.options, state.view(state.to_act), rng)
        assert ai.advise(state, 2, seed=5) == ai.advise(twin, 2, seed=5)
        assert montecarlo.search(state, 1, None, 5) == montecarlo.search(twin, 1, None, 5)


def crash(state, level, seconds, seed):
    raise RuntimeError("out of ideas")


def cheat(state, level, seconds, seed):
    return ai.Advice("win", 1.0, 1)


@pytest.mark.parametrize("search", [crash, cheat])
@pytest.mark.parametrize("rescue_fails", [False, True])
def test_a_failed_search_is_logged_and_a_legal_action_still_arrives(
    search, rescue_fails, monkeypatch, caplog
):
    use_engine(monkeypatch, search)
    if rescue_fails:
        monkeypatch.setattr(montecarlo, "search", search)
    state = games.get("yote").new()
    assert ai.choose(state) in state.legal_actions()
    assert len(caplog.records) == 1 + rescue_fails


def test_a_forced_action_is_played_without_a_search_but_advice_still_has_a_value(monkeypatch):
    asked = []
    use_engine(monkeypatch, lambda *question: asked.append(question) or ai.Advice("a1xc1", 0.7, 9))
    state = games.get("yote").new({"mandatory_capture": True}).apply("a1").apply("b1")
    assert (ai.choose(state), asked) == ("a1xc1", [])
    assert ai.advise(state).value == 0.7


def test_a_game_without_an_engine_gets_a_player_that_finds_a_win(monkeypatch):
    use_engine(monkeypatch, None)
    game = games.get("yote")
    start = game.new({"no_progress_limit": 1})
    board = {**start.view(0), "rows": ["B....B", "......", "......", "......", "BW...B"], "hands": [0, 0]}
    advice = ai.advise(game.from_view(start.options, board, random.Random()), 1, seed=1)
    assert (advice.action, advice.value) == ("a1xc1", 1)


@pytest.mark.parametrize("ask", [ai.choose, ai.advise])
def test_bad_questions_are_refused(ask):
    state = games.get("yote").new({"no_progress_limit": 1})
    for level in (0, 9, "3", 2.0, True, None):
        with pytest.raises(ValueError, match="level must be a whole number from 1 to 8"):
            ask(state, level)
    for seconds in (-1, float("nan"), "1"):
        with pytest.raises(ValueError, match="seconds must be"):
            ask(state, 1, seconds)
    with pytest.raises(ValueError, match="the game is over"):
        ask(state.apply("a1").apply("f5").apply("a1-a2"))
