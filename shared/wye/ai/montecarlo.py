"""A player for any game: it tries each action in random playouts, and gives most to those that do well.

Every playout starts from the seat's own view, with the hidden parts drawn afresh.
"""

import math
import random
import time
from collections.abc import Sequence

from wye import games
from wye.ai.advice import Advice, best_of
from wye.games import CHANCE, State

FIRST_LEVEL_ACTIONS = 200
"""The actions that level 1 simulates. Each further level doubles them."""
PLAYOUT_TURNS = 40
"""A playout that lasts longer is judged by its scores."""
EXPLORATION = 0.7


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    seat = state.to_act
    assert isinstance(seat, int)
    game, options, board = games.get(state.game, state.rules_version), state.options, state.view(seat)
    rng = random.Random(seed)
    actions = list(state.legal_actions())
    rng.shuffle(actions)
    tries, rewards = [0] * len(actions), [0.0] * len(actions)

    def promise(arm: int) -> float:
        return rewards[arm] / tries[arm] + EXPLORATION * math.sqrt(math.log(playouts) / tries[arm])

    nodes = playouts = 0
    while not playouts or (nodes < FIRST_LEVEL_ACTIONS << (level - 1) and time.thread_time() < deadline):
        arm = playouts if playouts < len(actions) else max(range(len(actions)), key=promise)
        end, length = _play_out(game.from_view(options, board, rng).apply(actions[arm]), rng)
        tries[arm] += 1
        rewards[arm] += share(end, seat)
        nodes += length + 1
        playouts += 1
    # One imagined even result keeps a single lucky playout from outranking a long good record.
    means = {arm: (rewards[arm] + 0.5) / (tries[arm] + 1) for arm in range(min(playouts, len(actions)))}
    best = max(means, key=means.__getitem__)
    return Advice(actions[best], rewards[best] / tries[best], nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    """Give every action the same number of playouts, from the same hidden parts and random numbers."""
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    seat = state.to_act
    assert isinstance(seat, int)
    game, options, board = games.get(state.game, state.rules_version), state.options, state.view(seat)
    worlds = random.Random(seed if game.has_chance else 0)
    rewards = dict.fromkeys(actions, 0.0)
    nodes = rounds = 0
    while not rounds or (nodes < FIRST_LEVEL_ACTIONS << (level - 1) and time.thread_time() < deadline):
        world = worlds.getrandbits(64)
        for action in actions:
            rng = random.Random(world)
            end, length = _play_out(game.from_view(options, board, rng).apply(action), rng)
            rewards[action] += share(end, seat)
            nodes += length + 1
        rounds += 1
    return best_of({action: reward / rounds for action, reward in rewards.items()}, nodes)


def share(state: State, seat: int) -> float:
    """A seat's part of the one point that a game is worth. An unfinished game goes to the best scores."""
    scores = state.scores
    if state.to_act is None:
        leaders = state.winners or list(range(len(scores)))
    else:
        leaders = [other for other, score in enumerate(scores) if score == max(scores)]
    return (seat in leaders) / len(leaders)


def _play_out(state: State, rng: random.Random) -> tuple[State, int]:
    last_turn, length = state.turn + PLAYOUT_TURNS, 0
    while (actor := state.to_act) is not None and state.turn < last_turn:
        state = state.apply(
            state.sample_chance(rng) if actor == CHANCE else rng.choice(state.legal_actions())
        )
        length += 1
    return state, length
