"""How the Yoté levels and the material baseline play."""

import itertools
import random

import pytest

from tests.games import kit
from wye import ai, games
from wye.ai import yote
from wye.ai.yote import levels, material
from wye.ai.yote.features import counting
from wye.ai.yote.kernel_judge import Judge, Network

GAME = games.get("yote")


def position(rows, hands=(0, 0), quiet=0, **options):
    """Black to move. Rows run from 5 down to 1."""
    start = GAME.new(options)
    board = {**start.view(0), "rows": rows.split(), "hands": list(hands), "quiet": quiet}
    return GAME.from_view(start.options, board, random.Random())


def black_turn(state, search=yote.search, level=5):
    actions = []
    while state.to_act == 0:
        actions.append(search(state, level, None, 1).action)
        state = state.apply(actions[-1])
    return actions, state


@pytest.mark.parametrize("search", [yote.search, material.search])
def test_a_huff_clears_the_way_for_a_jump_on_the_bonus_turn(search):
    state = position("BWW... ...... .....W ...... BW....", hands=(4, 0))
    assert black_turn(state, search)[0] == ["a1xc1", "xc5", "a5xc5", "xf3"]


def test_a_win_is_taken_by_the_shortest_way_and_valued_as_certain():
    state = position("B....W ...... B..... ...... BW...B")
    assert black_turn(state)[0] == ["a1xc1", "xf5"]
    assert [ai.advise(state, level, seed=1).value for level in (3, 8)] == [1, 1]


@pytest.mark.parametrize("level", ai.LEVELS)
def test_the_side_behind_claims_the_draw_and_the_side_ahead_plays_on(level):
    behind = ai.advise(position("B....W .....W ...... ...... .....W"), level, seconds=0.01, seed=1)
    assert behind.action == "draw" and behind.value == 0.5
    ahead = position("W....B .....B ...... ...... .....B")
    assert ai.choose(ahead, level, seconds=0.01, seed=1) != "draw"


def test_a_win_is_preferred_to_a_claim():
    assert black_turn(position(".....W ...... ...... ...... BW...."))[1].winners == [0]


def test_at_the_no_progress_limit_the_side_ahead_drops_and_the_side_behind_steps():
    ahead = position("BB...W BB...W BB.... BB...W BB...W", hands=(1, 0), quiet=99)
    assert ahead.apply(ai.choose(ahead, 5, seed=1)).to_act == 1
    behind = position("WW...B WW...B WW.... WW.... WW...B", hands=(1, 0), quiet=99)
    assert behind.apply(ai.choose(behind, 5, seed=1)).end_reason == "no_progress"


@pytest.mark.parametrize(("contempt", "goes_on"), [(levels.CONTEMPT, True), (-levels.CONTEMPT, False)])
def test_contempt_drops_a_piece_rather_than_let_a_level_game_run_out(contempt, goes_on):
    state = position("B....W ...... ...... ...... B....W", hands=(10, 10), quiet=99)
    for seed in range(8):
        action, *_ = levels.think(
            state, Judge(Network(counting())), levels.Effort(100, contempt=contempt), None, seed
        )
        assert (state.apply(action).to_act is not None) == goes_on


def test_the_scorer_takes_all_that_it_can_and_otherwise_moves_at_random():
    scorer, state = yote.BASELINES["scorer"], position("BW.W.. ...... .....W .....W BW....", hands=(4, 0))
    assert black_turn(state, scorer)[0][:2] == ["a5xc5", "c5xe5"]
    assert len({scorer(GAME.new(), 8, None, seed).action for seed in range(10)}) > 4


def test_a_blockade_wins_only_where_the_options_say_so():
    rows = "...... ...... B..... BB.... W.B..."
    state = position(rows, hands=(1, 0), blocked_player="loses")
    assert state.apply(ai.choose(state, 4, seed=1)).end_reason == "blocked"
    state = position(rows, hands=(1, 0), blocked_player="pass")
    assert ai.choose(state, 4, seed=1) != "b1"


def gives_a_piece_away(state, action):
    return any("x" in reply for reply in state.apply(action).legal_actions())


def test_level_1_sometimes_overlooks_a_jump_on_offer_or_the_reply():
    offered = position("...... ...... .BW... ...... .....W", hands=(11, 10))
    assert 70 <= sum(ai.choose(offered, 1, seed=seed) == "b3xd3" for seed in range(100)) <= 95
    threatened = position("B....B ...... WB.... ...... W....B", hands=(8, 10))

    def slips(level):
        return sum(gives_a_piece_away(threatened, ai.choose(threatened, level, seed=n)) for n in range(100))

    assert 20 <= slips(1) <= 70
    assert slips(6) == 0


def test_the_work_grows_with_the_level_and_a_seed_repeats():
    state = GAME.new().apply("c3").apply("a1")
    answers = [ai.advise(state, level, seed=7) for level in range(5, 8)]
    assert all(low.nodes < high.nodes for low, high in itertools.pairwise(answers))
    assert answers == [ai.advise(state, level, seconds=1000, seed=7) for level in range(5, 8)]
    assert len({ai.choose(GAME.new(), 4, seed=seed) for seed in range(20)}) > 1


def test_seconds_cut_the_search_short():
    assert ai.advise(GAME.new(), 8, seconds=0, seed=1).nodes < 1000


def test_uncompiled_levels_do_less_work(monkeypatch):
    monkeypatch.setattr(levels, "COMPILED", False)
    assert yote.search(GAME.new(), 8, None, 1).nodes < levels.UNCOMPILED_NODES + 100


def test_the_search_answers_legally_under_any_options():
    rng = random.Random(5)
    for seed in range(60):
        options = {**kit.random_options(GAME, rng), "no_progress_limit": rng.choice((0, 1, 7, 100))}
        for state, _ in itertools.islice(kit.random_game(GAME, options, rng), seed % 9, 90, 9):
            if state.to_act is not None:
                advice = yote.search(state, 1 + seed % 4, None, seed)
                assert advice.action in state.legal_actions() and 0 <= advice.value <= 1


def minimax(state, seat, replying=False):
    """What the baseline should see, with no pruning and no memory."""
    if state.to_act is None:
        return 0 if not state.winners else material.WON if seat in state.winners else -material.WON
    if replying and state.to_act == seat:
        return state.scores[seat] - state.scores[1 - seat]
    replying = state.to_act != seat
    leads = (minimax(state.apply(action), seat, replying) for action in state.legal_actions())
    return min(leads) if replying else max(leads)


@pytest.mark.parametrize("preset", GAME.presets)
def test_the_baseline_plays_what_plain_minimax_finds_best(preset):
    rng, checked = random.Random(6), 0
    for state, _ in itertools.chain(*(kit.random_game(GAME, {"preset": preset}, rng) for _ in range(2))):
        if state.to_act is not None and state.turn % 4 == 3 and (state.mine | state.theirs).bit_count() < 8:
            advice, best = material.search(state, 8, None, 1), minimax(state, state.to_act)
            assert minimax(state.apply(advice.action), state.to_act) == best
            assert advice.value == (best + material.WON) / (2 * material.WON)
            checked += 1
    assert checked > 5
