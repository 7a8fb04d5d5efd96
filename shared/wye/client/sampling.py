"""From what a seat sees to a position that can be searched."""

import random

from wye import games
from wye.client.replies import View


def sample_state(view: View, rng: games.Dice | None = None) -> games.State:
    """Return a rules state that looks like `view`, with the cards that it hides dealt at random.

    Each call deals afresh, so a search can average over several. Raises `games.UnknownGame` for a game that
    this installation has no rules for.
    """
    return games.get(view.game, view.rules).from_view(view.options, view.board, rng or random.Random())
