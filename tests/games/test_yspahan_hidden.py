"""Nothing shows of a hidden card, and a record with masked draws can still be replayed."""

import json
import random

import pytest

from tests.games.test_yspahan import GAME, play, position
from wye import games


def answer(state, action):
    try:
        return state.describe(action), state.apply(action).view(state.to_act)
    except games.IllegalAction as refusal:
        return str(refusal)


def hoarders_game(options, seed):
    """Every position and action of a game whose players draw a lot, so the deck is remade often."""
    rng, state, plies = random.Random(seed), GAME.new(options), []
    while state.to_act is not None:
        legal = state.legal_actions()
        draws = [action for action in legal if action.startswith(("draw", "end")) and rng.random() < 0.3]
        action = rng.choice(draws or legal) if legal else state.sample_chance(rng)
        plies.append((state, action))
        state = state.apply(action)
    return plies


def test_twins_that_differ_in_anothers_card_look_and_answer_alike():
    one, other = (play(position(), f"draw:camel card:{card} end") for card in ("gold", "nogold"))
    for viewer in 1, 2, None:
        assert json.dumps(one.view(viewer)) == json.dumps(other.view(viewer))
    assert one.view(0) != other.view(0)
    for action in *one.legal_actions(), "play:gold", "boost:nogold", "card:gold", "build:shop:nogold":
        assert answer(one, action) == answer(other, action)


def test_the_order_of_draws_does_not_show():
    start = position(players=2)
    one, other = (
        play(start, f"draw:camel card:{first} end take:gold draw:sack card:{second}")
        for first, second in (("swap", "gold"), ("gold", "swap"))
    )
    assert json.dumps(one.view(0)) == json.dumps(other.view(0))


def test_only_public_facts_force_an_action():
    useless = play(position(), "draw:camel card:nogold")
    assert (useless.legal_actions(), useless.forced_action()) == (["end"], None)
    broke = {"step": "dawn", "tower": {}, "me": {"gold": 0}}
    assert position(**broke).forced_action() == "yellow:0"
    assert position(**broke, hand=["nogold"]).forced_action() is None
    builder = {"players": 2, "me": {"camels": 2, "gold": 0}}
    assert position(**builder).apply("work:camel").forced_action() == "build:paddock"
    assert position(**builder, hand=["swap"]).apply("work:camel").forced_action() is None


def test_a_builder_made_from_a_spectators_view_can_build():
    state = position(players=2, hand=["nocamels"]).apply("work:camel")
    for seed in range(10):
        assert GAME.from_view(state.options, state.view(None), random.Random(seed)).legal_actions()


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 4}, {"players": 3, "preset": "long"}])
@pytest.mark.parametrize("viewer", [None, 1])
def test_a_masked_record_replays_across_remade_decks(options, viewer):
    plies = hoarders_game(options, seed=1)
    masked = [state.mask(action, viewer) for state, action in plies]
    assert sum(action.startswith("card:") for action in masked) > 18
    after_work = [ply + 1 for ply, action in enumerate(masked) if action.startswith("work:")]
    for length in len(masked) - 1, len(masked) // 2, *after_work:
        state = GAME.new(options)
        for seen, action in zip(masked, GAME.unmask(state.options, masked[:length]), strict=False):
            assert state.mask(action, viewer) == seen
            state = state.apply(action)
        assert state.view(viewer) == plies[length][0].view(viewer)


def test_a_record_that_ends_on_work_gets_the_card_that_allows_it():
    start = GAME.new({"players": 2})
    masked = ["yellow:0", "roll:11223456", "draw:sack", "card:?", "end", "take:gold", "work:camel"]
    assert GAME.unmask(start.options, masked)[3] == "card:nocamels"


def test_a_forged_record_fits_up_to_the_third_copy_of_a_card():
    start = GAME.new({"players": 3})
    turns = [f"draw:{row} card:? play:gold" for row in ("camel", "sack", "barrel")]
    *sound, forged = GAME.unmask(start.options, " ".join(["yellow:0 roll:112223456", *turns]).split())
    state = play(start, " ".join(sound))
    with pytest.raises(games.IllegalAction, match="you hold no gold card"):
        state.apply(forged)
