"""Positions of Yspahan that the tests of the rules and of the board share."""

from pathlib import Path

from wye import games


def play(state, actions):
    for action in actions.split():
        state = state.apply(action)
    return state


def empty_deck(version):
    """A position in which the player has a caravan card and all cards are held, and the actions to it."""
    lines = Path(__file__).with_name("yspahan-card-loop.txt").read_text().partition("#")[0].splitlines()
    actions = " ".join(lines[2:])
    return play(games.get("yspahan", version).new({"preset": "long", "players": 3}), actions), actions
