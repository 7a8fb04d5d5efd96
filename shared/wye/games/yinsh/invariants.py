"""What holds in every position of a game."""

from wye.games.checks import require, require_counts
from wye.games.yinsh import board
from wye.games.yinsh.state import RINGS, YinshState


def check(state: YinshState) -> YinshState:
    """Return the position, or raise `BadView`."""
    require_counts("a seat", state.seat, state.mover, most=1)
    require_counts("turn", state.turn)
    require_counts("a count of removed rings", *state.removed, most=state.target)
    rings, markers = state.rings[0] | state.rings[1], state.markers[0] | state.markers[1]
    require(sum(state.rings) + sum(state.markers) == rings | markers, "a point holds one piece at most")
    require(state.pool >= 0, "there are only 51 markers")
    white, black = state.rings[0].bit_count(), state.rings[1].bit_count()
    if state.phase == "place":
        require(not markers and not any(state.removed), "markers come only after the rings are placed")
        in_turn = white - black == state.seat != state.mover
        require(black < RINGS and in_turn, "the players place five rings each in turn, White first")
        return state
    complete = white + state.removed[0] == black + state.removed[1] == RINGS
    require(complete, "each player has five rings, on the board or removed")
    rows = board.has_row(state.markers[0]), board.has_row(state.markers[1])
    won = state.target in state.removed
    ended = won or not (any(rows) or (state.pool and board.can_move(rings, rings, markers)))
    if state.phase == "over":
        require(ended and min(state.removed) < state.target, "the game is over, but no ending applies")
        return state
    require(not won and (not ended or state.phase == "remove_ring"), "the game has ended, but goes on")
    if state.phase == "move":
        require(state.seat != state.mover, "the players move in turn")
        require(not any(rows), "a row of five is removed before the next move")
    elif state.phase == "remove_row":
        require(rows[state.seat], "the player who is to remove a row has none")
    else:
        require(state.phase == "remove_ring", f"there is no phase {state.phase!r:.40}")
        require(state.pool >= board.ROW_LENGTH, "a ring is removed only after its row is back in the pool")
    return state
