"""What holds in every position of a game."""

from wye.games.checks import require, require_counts
from wye.games.yote.board import JUMPS, PIECES, leaps
from wye.games.yote.state import YoteState


def check(state: YoteState) -> YoteState:
    """Return the position, or raise `BadView`."""
    require_counts("a hand", state.my_hand, state.their_hand, most=PIECES)
    require_counts("a count of turns or huffs", state.turns, state.quiet, state.huffs)
    mine, theirs = state.mine.bit_count() + state.my_hand, state.theirs.bit_count() + state.their_hand
    require(max(mine, theirs) <= PIECES, "a player has twelve pieces at most, on the board and in hand")
    require((state.phase == "over") == bool(state.ending), "a game has a result exactly when it is over")
    require((state.phase == "chain") == bool(state.jumper), "there is a jumper exactly during a chain")
    if state.phase == "over":
        require(state.winner in (0, 1, None), "the winner is seat 0, seat 1 or nobody")
        return state
    require(mine and theirs, "a player has no pieces left, but the game goes on")
    limit = state.rules.no_progress_limit
    require(not 0 < limit <= state.quiet, "the no-progress limit is reached, but the game goes on")
    if state.phase == "move":
        require(not state.huffs, "a turn starts with no huff earned")
        return state
    require(state.phase in ("chain", "huff"), f"there is no phase {state.phase!r:.40}")
    most = PIECES - theirs if state.rules.multi_jump else min(1, PIECES - theirs)
    require(0 < state.huffs <= most, "each jump of the turn has taken a piece and earned one huff")
    require(state.mine and state.theirs, "a chain or a huff needs a piece of each colour on the board")
    if state.phase == "chain":
        jumps = leaps(JUMPS, state.jumper & state.mine, state.theirs, ~(state.mine | state.theirs))
        require(state.rules.multi_jump and jumps, "a chain needs a piece that may jump again")
    return state
