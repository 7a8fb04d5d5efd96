"""The kernels against the plain rules."""

import random

import pytest

from tests.games import kit, turn_measures
from wye import games
from wye.ai.yspahan import codes
from wye.ai.yspahan.kernel_menu import Menu
from wye.ai.yspahan.kernel_turn import Planner
from wye.ai.yspahan.kernel_value import Judge
from wye.ai.yspahan.reading import likeness, pile, read
from wye.games.yspahan import board

GAME = games.get("yspahan")
NUMBERS = {name: number for number, name in codes.NAMES.items()}
TABLES = [
    {"players": players, "long_days": long_days, "caravanserai_always": always}
    for players in GAME.seat_counts
    for long_days in (False, True)[: players - 1]
    for always in (False, True)
]
each_version = pytest.mark.parametrize("game", kit.versions("yspahan"), ids=lambda game: game.rules_version)
each_table = pytest.mark.parametrize("options", TABLES, ids=lambda table: "-".join(map(str, table.values())))


def with_open_hands(state):
    position = read(state, None)
    hands = [pile(state.view(seat)["hand"]) for seat in range(position.players)]
    position.hands = [*hands, 0, 0][:4]
    position.deck -= sum(hands)
    return position


def play(position, action):
    if action.startswith("roll:"):
        white, _, yellow = action.removeprefix("roll:").partition(":")
        position.roll(*(sum(1 << 4 * (int(face) - 1) for face in faces) for faces in (white, yellow)))
    elif action.startswith("pay:"):
        _, goods, amount = action.split(":")
        position.apply(NUMBERS[f"pay:{goods}:1"] + int(amount) - 1)
    else:
        position.apply(NUMBERS[action])


def is_huge_swap(action):
    return action.startswith("pay:") and int(action.rpartition(":")[2]) > codes.MAX_SWAPPED


def follow(game, options, actions, stride):
    """One kernel position plays the whole game. Every `stride` plies, a freshly read one joins in."""
    state, menu = game.new(options), Menu()
    position = with_open_hands(state)
    for ply, action in enumerate(actions):
        menu.fill(position)
        offered = sorted(codes.NAMES[number] for number in menu.actions[: menu.size])
        assert offered == [legal for legal in state.legal_actions() if not is_huge_swap(legal)]
        assert position.actor() == (codes.NOBODY if state.to_act == games.CHANCE else state.to_act)
        before, state = state, state.apply(action)
        play(position, action)
        assert (position.points[: position.players], position.clock()) == (state.scores, state.turn)
        if ply % stride == 0:
            fresh = with_open_hands(before)
            play(fresh, action)
            assert likeness(position) == likeness(fresh) == likeness(with_open_hands(state))
    assert position.step == codes.OVER


@each_version
def test_the_kernel_agrees_with_the_vectors(game):
    for vector in kit.vectors("yspahan", game.rules_version):
        follow(game, vector["options"], vector["actions"], stride=17)


@each_table
def test_the_kernel_agrees_with_the_rules_in_random_games(options):
    for seed in range(2):
        *history, _ = kit.random_game(GAME, options, random.Random(seed))
        follow(GAME, options, [action for _, action in history], stride=1 + 4 * seed)


@each_version
def test_the_kernel_agrees_with_the_rules_when_a_caravan_card_finds_the_deck_empty(game):
    options = {"preset": "long", "players": 3}
    *history, _ = kit.random_game(game, options, random.Random(0), turn_measures.hoarder)
    assert any(action == "play:caravan" and not state.view(None)["deck"] for state, action in history)
    follow(game, options, [action for _, action in history], stride=3)


def test_guessed_hands_have_the_right_sizes_and_come_evenly_from_the_unseen_cards():
    positions = (state for state, _ in kit.random_game(GAME, {}, random.Random(5)))
    state = next(s for s in positions if min(seat["cards"] for seat in s.view(None)["seats"]) > 0)
    seen, planner, deals = read(state, 0), Planner(Judge()), 3000
    held = [0] * len(board.CARDS)
    for seed in range(deals):
        position = read(state, 0)
        planner.seed(random.Random(seed).getrandbits(64))
        planner.deal_unseen(position)
        assert (position.cards, position.deck_size) == (seen.cards, seen.deck_size)
        assert position.hands[0] == seen.hands[0]
        assert sum(position.hands) + position.deck + position.discard == pile(board.DECK)
        held = [count + (position.hands[3] >> 3 * card & 7) for card, count in enumerate(held)]
    share = seen.cards[3] / (seen.deck_size + sum(seen.cards[1:]))
    expected = [(seen.deck >> 3 * card & 7) * share for card in range(len(board.CARDS))]
    assert [count / deals for count in held] == pytest.approx(expected, abs=0.04)
