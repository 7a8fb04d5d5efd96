"""A Yoté position, and how each action changes it."""

import re
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

from wye.games.contract import Board, IllegalAction, State, score_line
from wye.games.options import Options
from wye.games.yote.board import (
    COLOURS,
    EVERYWHERE,
    HOPS,
    JUMPS,
    MOVES,
    NAMES,
    PIECES,
    SQUARES,
    STEPS,
    Move,
    draw_rows,
    each,
    leaps,
)

Phase = Literal["move", "chain", "huff", "over"]

FEW_PIECES = 3
"""With no more than this on both sides, the game is drawn or may be claimed as a draw."""


class Rules(NamedTuple):
    mandatory_capture: bool
    multi_jump: bool
    bonus_turn: bool
    jump_own: bool
    mandatory_huff: bool
    blocked_player: str
    three_piece_draw: str
    no_progress_limit: int


@dataclass(frozen=True, slots=True)
class YoteState(State):
    """`mine` and `my_hand` belong to `seat`, whose turn it is or last was."""

    game: ClassVar[str] = "yote"

    rules: Rules
    seat: int = 0
    mine: int = 0
    theirs: int = 0
    my_hand: int = PIECES
    their_hand: int = PIECES
    turns: int = 0
    quiet: int = 0
    phase: Phase = "move"
    jumper: int = 0
    huffs: int = 0
    ending: str | None = None
    winner: int | None = None

    @property
    def options(self) -> Options:
        return self.rules._asdict()

    @property
    def to_act(self) -> int | None:
        return None if self.ending else self.seat

    @property
    def turn(self) -> int:
        return self.turns

    @property
    def scores(self) -> list[int]:
        mine, theirs = self._counts()
        return self._by_seat(PIECES - theirs, PIECES - mine)

    @property
    def winners(self) -> list[int]:
        return [] if self.winner is None else [self.winner]

    @property
    def end_reason(self) -> str | None:
        return self.ending

    def legal_actions(self) -> list[str]:
        if self.phase == "move":
            actions = self._moves() or ["pass"]
            if self.rules.three_piece_draw == "claim" and max(self._counts()) <= FEW_PIECES:
                actions.append("draw")
        elif self.phase == "chain":
            actions = self._jumps(self.jumper) + ([] if self.rules.mandatory_capture else ["stop"])
        elif self.phase == "huff":
            actions = ["x" + NAMES[piece] for piece in each(self.theirs)]
            actions += [] if self.rules.mandatory_huff else ["stop"]
        else:
            actions = []
        return sorted(actions)

    def apply(self, action: str) -> "YoteState":
        if self.ending:
            raise IllegalAction("the game is over")
        move = _parse(action)
        if self.phase == "move":
            return self._move(move)
        return self._chain(move) if self.phase == "chain" else self._huff(move)

    def view(self, seat: int | None) -> Board:
        return {
            "rows": draw_rows(*self._by_seat(self.mine, self.theirs)),
            "hands": self._by_seat(self.my_hand, self.their_hand),
            "seat": self.seat,
            "phase": self.phase,
            "jumper": NAMES.get(self.jumper),
            "huffs": self.huffs,
            "quiet": self.quiet,
            "turn": self.turns,
            "result": {"reason": self.ending, "winner": self.winner} if self.ending else None,
        }

    def describe(self, action: str) -> str:
        move = _parse(action)
        origin, over, target = (NAMES.get(square) for square in (move.origin, move.over, move.target))
        return {
            "drop": f"drops a piece on {target}",
            "step": f"steps from {origin} to {target}",
            "hop": f"hops from {origin} over {over} to {target}",
            "jump": f"jumps from {origin} to {target}, taking {over}",
            "huff": f"huffs the piece on {target}",
            "stop": "stops jumping" if self.phase == "chain" else "declines to huff",
            "draw": "claims a draw",
            "pass": "is blocked and passes",
        }[move.kind]

    def explain_scores(self, action: str) -> list[str]:
        move = _parse(action)
        taken = {"jump": move.over, "huff": move.target}.get(move.kind)
        return [score_line(self.seat, 1, f"the piece on {NAMES[taken]}")] if taken else []

    # The three phases of a turn.

    def _move(self, move: Move) -> "YoteState":
        kind, origin, _, target = move
        if kind == "jump":
            return self._jump(move)
        if kind == "draw":
            return self._claim()
        if kind == "huff":
            raise IllegalAction("a huff must be earned by a jump in the same turn")
        if kind == "stop":
            raise IllegalAction("there is no chain of jumps or huff to stop")
        if kind == "pass":
            if not self._blocked():
                raise IllegalAction("only a player who cannot drop, move or jump may pass")
            return self._end_turn(self.mine, self.theirs, self.my_hand, self.quiet + 1)
        if self.rules.mandatory_capture and (jumps := self._jumps(self.mine)):
            jumpers = " or ".join(sorted({NAMES[_parse(jump).origin] for jump in jumps}))
            raise IllegalAction(f"capturing is mandatory: the piece on {jumpers} must jump")
        if kind == "drop":
            if not self.my_hand:
                raise IllegalAction(
                    f"a drop takes a piece from the hand, and {COLOURS[self.seat]} has no piece left in hand"
                )
            self._need_empty(target)
            return self._end_turn(self.mine | target, self.theirs, self.my_hand - 1, 0)
        self._need_mine(origin)
        if kind == "hop":
            self._need_hop(move)
        self._need_empty(target)
        return self._end_turn(self.mine ^ origin ^ target, self.theirs, self.my_hand, self.quiet + 1)

    def _chain(self, move: Move) -> "YoteState":
        if move.kind == "jump" and move.origin == self.jumper:
            return self._jump(move)
        jumper = NAMES[self.jumper]
        if self.rules.mandatory_capture:
            raise IllegalAction(f"capturing is mandatory: the piece on {jumper} must jump again")
        if move.kind != "stop":
            raise IllegalAction(
                f"only the piece that jumped may go on: jump again with the piece on {jumper}, or stop"
            )
        return self._after_chain(self.mine, self.theirs, self.huffs)

    def _huff(self, move: Move) -> "YoteState":
        if move.kind == "huff":
            if not move.target & self.theirs:
                raise IllegalAction(
                    "a huff takes an opposing piece, "
                    f"and {COLOURS[1 - self.seat]} has no piece on {NAMES[move.target]}"
                )
            return self._after_chain(self.mine, self.theirs ^ move.target, self.huffs - 1)
        if move.kind == "jump" and not self.rules.multi_jump:
            raise IllegalAction("these rules allow a single jump in a turn, and now a huff is due")
        if self.rules.mandatory_huff:
            raise IllegalAction("huffing is mandatory: after a jump, one more opposing piece must be taken")
        if move.kind != "stop":
            raise IllegalAction("the jumping is over and a huff is due: take any opposing piece, or stop")
        return self._after_chain(self.mine, self.theirs, 0)

    def _jump(self, move: Move) -> "YoteState":
        _, origin, over, target = move
        self._need_mine(origin)
        if not over & self.theirs:
            raise IllegalAction(f"a jump must pass over an opposing piece, and {NAMES[over]} holds none")
        self._need_empty(target)
        mine, theirs = self.mine ^ origin ^ target, self.theirs ^ over
        if self.rules.multi_jump and leaps(JUMPS, target, theirs, ~(mine | theirs)):
            return replace(self, mine=mine, theirs=theirs, phase="chain", jumper=target, huffs=self.huffs + 1)
        return self._after_chain(mine, theirs, self.huffs + 1)

    def _after_chain(self, mine: int, theirs: int, huffs: int) -> "YoteState":
        if huffs and theirs:
            return replace(self, mine=mine, theirs=theirs, phase="huff", jumper=0, huffs=huffs)
        return self._end_turn(mine, theirs, self.my_hand, 0, again=self.rules.bonus_turn)

    def _claim(self) -> "YoteState":
        if self.rules.three_piece_draw != "claim":
            raise IllegalAction(
                "a draw cannot be claimed under these rules: the three-piece draw is automatic"
            )
        if max(self._counts()) > FEW_PIECES:
            raise IllegalAction("a draw may be claimed only when both players have three pieces or fewer")
        return replace(self, turns=self.turns + 1)._finish("draw_claimed")

    def _end_turn(self, mine: int, theirs: int, hand: int, quiet: int, again: bool = False) -> "YoteState":
        rules, turns = self.rules, self.turns + 1
        if again:
            state = YoteState(rules, self.seat, mine, theirs, hand, self.their_hand, turns, quiet)
        else:
            state = YoteState(rules, 1 - self.seat, theirs, mine, self.their_hand, hand, turns, quiet)
        if not theirs and not self.their_hand:
            return state._finish("all_captured", self.seat)
        if rules.three_piece_draw == "automatic" and max(state._counts()) <= FEW_PIECES:
            return state._finish("three_pieces")
        if rules.blocked_player != "pass" and state._blocked():
            blocked, free = state._counts()
            if rules.blocked_player == "loses" or free > blocked:
                return state._finish("blocked", 1 - state.seat)
            return state._finish("blocked", state.seat if blocked > free else None)
        if 0 < rules.no_progress_limit <= quiet:
            return state._finish("no_progress")
        return state

    def _finish(self, ending: str, winner: int | None = None) -> "YoteState":
        return replace(self, phase="over", ending=ending, winner=winner)

    # What the pieces can do.

    def _jumps(self, pieces: int) -> list[str]:
        return leaps(JUMPS, pieces, self.theirs, ~(self.mine | self.theirs))

    def _moves(self) -> list[str]:
        actions = self._jumps(self.mine)
        if actions and self.rules.mandatory_capture:
            return actions
        empty = EVERYWHERE & ~(self.mine | self.theirs)
        if self.my_hand:
            actions += [name for name, square in SQUARES.items() if square & empty]
        actions += [action for piece in each(self.mine) for action, _, to in STEPS[piece] if to & empty]
        if self.rules.jump_own:
            actions += leaps(HOPS, self.mine, self.mine, empty)
        return actions

    def _blocked(self) -> bool:
        if self.my_hand:  # 24 pieces cannot fill 30 squares
            return False
        empty = ~(self.mine | self.theirs)
        can_step = any(to & empty for piece in each(self.mine) for _, _, to in STEPS[piece])
        return not can_step and not self._moves()

    def _need_mine(self, square: int) -> None:
        if not square & self.mine:
            raise IllegalAction(
                f"a player moves only their own pieces, "
                f"and {COLOURS[self.seat]} has no piece on {NAMES[square]}"
            )

    def _need_empty(self, square: int) -> None:
        if square & (self.mine | self.theirs):
            raise IllegalAction(f"a piece may only land on an empty square, and {NAMES[square]} is taken")

    def _need_hop(self, move: Move) -> None:
        if move.over & self.theirs:
            jump = f"{NAMES[move.origin]}x{NAMES[move.target]}"
            raise IllegalAction(f"passing over an opposing piece is a jump, written {jump}")
        if not move.over & self.mine:
            raise IllegalAction("a step goes one square, not two")
        if not self.rules.jump_own:
            raise IllegalAction("a piece may not hop over its own colour under these rules")

    def _counts(self) -> tuple[int, int]:
        return self.mine.bit_count() + self.my_hand, self.theirs.bit_count() + self.their_hand

    def _by_seat(self, mine: int, theirs: int) -> list[int]:
        return [theirs, mine] if self.seat else [mine, theirs]


def _parse(action: object) -> Move:
    if isinstance(action, str):
        if move := MOVES.get(action):
            return move
        if re.fullmatch("[a-f][1-5]-[a-f][1-5]", action):
            raise IllegalAction("a step goes one square along a row or column, never diagonally")
        if re.fullmatch("[a-f][1-5]x[a-f][1-5]", action):
            raise IllegalAction(
                "a jump goes over one square to the next along a row or column, never diagonally"
            )
    raise IllegalAction(
        f"{action!r:.40} is not a Yoté action: squares run from a1 to f5, "
        "and actions look like c3, c3-c4, c3xc5, xa1, stop, draw or pass"
    )
