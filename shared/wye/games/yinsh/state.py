"""A YINSH position, and what may follow it."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from wye.games.contract import Board, IllegalAction, State, score_line
from wye.games.options import Options
from wye.games.yinsh import board
from wye.games.yinsh.board import MOVES, NAMES, POINTS, ROWS

RINGS = 5
MARKERS = 51
COLOURS = ("White", "Black")

Phase = Literal["place", "move", "remove_row", "remove_ring", "over"]
Pair = tuple[int, int]
"""One value for White and one for Black."""


def _toggled(pair: Pair, seat: int, points: int) -> Pair:
    return (pair[0], pair[1] ^ points) if seat else (pair[0] ^ points, pair[1])


def _target(blitz: bool) -> int:
    return 1 if blitz else 3


@dataclass(frozen=True, slots=True)
class YinshState(State):
    game = "yinsh"

    blitz: bool
    phase: Phase = "place"
    seat: int = 0
    """The seat to act; 0 once the game is over."""
    mover: int = 1
    """The seat that placed, moved or passed last. The other one does so next."""
    turns_played: int = 0
    rings: Pair = (0, 0)
    markers: Pair = (0, 0)
    removed: Pair = (0, 0)

    @property
    def options(self) -> Options:
        return {"blitz": self.blitz}

    @property
    def target(self) -> int:
        return _target(self.blitz)

    @property
    def pool(self) -> int:
        return MARKERS - (self.markers[0] | self.markers[1]).bit_count()

    @property
    def to_act(self) -> int | None:
        return None if self.phase == "over" else self.seat

    @property
    def turn(self) -> int:
        return self.turns_played

    @property
    def scores(self) -> list[int]:
        return list(self.removed)

    @property
    def winners(self) -> list[int]:
        white, black = self.removed
        return [int(black > white)] if self.phase == "over" and white != black else []

    @property
    def end_reason(self) -> str | None:
        if self.phase != "over":
            return None
        if self.target in self.removed:
            return "rings"
        return "blocked" if self.pool else "markers"

    def legal_actions(self) -> list[str]:
        rings, markers = self.rings[0] | self.rings[1], self.markers[0] | self.markers[1]
        match self.phase:
            case "place":
                return sorted(name for name, point in POINTS.items() if not point & rings)
            case "move":
                each = (board.moves(start, rings, markers) for start in board.each(self.rings[self.seat]))
                return sorted(chain.from_iterable(each)) or ["pass"]
            case "remove_row":
                return sorted(name for name, row in ROWS.items() if self.markers[self.seat] & row == row)
            case "remove_ring":
                return sorted(f"x{name}" for name in board.names(self.rings[self.seat]))
            case "over":
                return []

    def apply(self, action: str) -> "YinshState":
        if not isinstance(action, str):
            raise IllegalAction("an action is text, such as 'e2-e5'")
        match self.phase:
            case "move":
                return self._pass() if action == "pass" else self._move(action)
            case "place":
                return self._place(action)
            case "remove_row":
                return self._remove_row(action)
            case "remove_ring":
                return self._remove_ring(action)
            case "over":
                raise IllegalAction("the game is over")

    def view(self, seat: int | None) -> Board:
        rings, markers = list(map(board.names, self.rings)), list(map(board.names, self.markers))
        return {
            "phase": self.phase,
            "to_act": self.to_act,
            "mover": self.mover,
            "turn": self.turn,
            "rings": rings,
            "markers": markers,
            "pool": self.pool,
            "removed": list(self.removed),
            "target": self.target,
            "diagram": board.diagram(dict(zip("WBwb", rings + markers, strict=True))),
        }

    def describe(self, action: str) -> str:
        if action in POINTS:
            return f"places a ring on {action}"
        if action in ROWS:
            return f"removes the row from {action[1:].replace('-', ' to ')}"
        if move := MOVES.get(action):
            words = f"moves a ring from {action.replace('-', ' to ')}"
            flips = (move.between & (self.markers[0] | self.markers[1])).bit_count()
            return f"{words} and flips {flips} marker{'s' * (flips > 1)}" if flips else words
        if action.startswith("x") and action[1:] in POINTS:
            return f"removes the ring on {action[1:]}"
        if action == "pass":
            return "passes"
        raise self._misread(action)

    def explain_scores(self, action: str) -> list[str]:
        return [score_line(self.seat, 1, "a row of five")] if self.phase == "remove_ring" else []

    def _place(self, action: str) -> "YinshState":
        point = POINTS.get(action)
        if point is None:
            raise self._misread(action)
        taken = self.rings[0] | self.rings[1]
        if point & taken:
            raise IllegalAction(f"a ring must be placed on an empty point, and {action} holds a ring")
        rings = _toggled(self.rings, self.seat, point)
        phase: Phase = "move" if (taken | point).bit_count() == 2 * RINGS else "place"
        return YinshState(self.blitz, phase, 1 - self.seat, self.seat, self.turns_played + 1, rings)

    def _move(self, action: str) -> "YinshState":
        move = MOVES.get(action)
        if move is None:
            raise self._misread(action)
        start, end, _, between, jumps = move
        seat = self.seat
        white, black = self.markers
        crossed = between & (white | black)
        if not start & self.rings[seat]:
            raise self._no_ring(start)
        if (between | end) & (self.rings[0] | self.rings[1]) or end & (white | black) or crossed not in jumps:
            raise self._obstructed(move)
        markers = _toggled((white ^ crossed, black ^ crossed), seat, start)
        return self._next(seat, _toggled(self.rings, seat, start | end), markers, self.removed)

    def _pass(self) -> "YinshState":
        if board.can_move(
            self.rings[self.seat], self.rings[0] | self.rings[1], self.markers[0] | self.markers[1]
        ):
            raise IllegalAction("a player may pass only when none of their rings can move")
        return self._next(self.seat, self.rings, self.markers, self.removed)

    def _remove_row(self, action: str) -> "YinshState":
        row = ROWS.get(action)
        if row is None:
            raise self._misread(action)
        if missing := row & ~self.markers[self.seat]:
            colour = COLOURS[self.seat].lower()
            raise IllegalAction(
                f"a row is five {colour} markers, and there is none on {board.names(missing)[0]}"
            )
        markers = _toggled(self.markers, self.seat, row)
        return YinshState(
            self.blitz,
            "remove_ring",
            self.seat,
            self.mover,
            self.turns_played,
            self.rings,
            markers,
            self.removed,
        )

    def _remove_ring(self, action: str) -> "YinshState":
        point = POINTS.get(action[1:]) if action.startswith("x") else None
        if point is None:
            raise self._misread(action)
        if not point & self.rings[self.seat]:
            raise self._no_ring(point)
        white, black = self.removed
        removed = (white, black + 1) if self.seat else (white + 1, black)
        return self._next(self.mover, _toggled(self.rings, self.seat, point), self.markers, removed)

    def _next(self, mover: int, rings: Pair, markers: Pair, removed: Pair) -> "YinshState":
        """What follows a move, a pass or the removal of a ring. The order of the cases is the rule."""
        other = 1 - mover
        all_rings, all_markers = rings[0] | rings[1], markers[0] | markers[1]
        phase: Phase
        if _target(self.blitz) in removed:
            phase, seat = "over", 0
        elif board.has_row(markers[mover]):
            phase, seat = "remove_row", mover
        elif board.has_row(markers[other]):
            phase, seat = "remove_row", other
        elif all_markers.bit_count() == MARKERS or not board.can_move(all_rings, all_rings, all_markers):
            phase, seat = "over", 0
        else:
            phase, seat = "move", other
        turns = self.turns_played + (seat != self.seat or phase == "over")
        return YinshState(self.blitz, phase, seat, mover, turns, rings, markers, removed)

    def _no_ring(self, point: int) -> IllegalAction:
        rule = f"a player {'moves' if self.phase == 'move' else 'removes'} one of their own rings"
        if point & self.rings[1 - self.seat]:
            return IllegalAction(
                f"{rule}, and the ring on {NAMES[point]} belongs to {COLOURS[1 - self.seat]}"
            )
        return IllegalAction(f"{rule}, and there is no ring on {NAMES[point]}")

    def _obstructed(self, move: board.Move) -> IllegalAction:
        """The first thing in the way of a move that cannot be made."""
        rings, markers = self.rings[0] | self.rings[1], self.markers[0] | self.markers[1]
        jumping = False
        for point in move.path:
            if point & rings:
                return IllegalAction(f"a ring cannot pass over the ring on {NAMES[point]}")
            if point & markers:
                jumping = True
            elif jumping:
                return IllegalAction(
                    f"a ring that jumps markers must stop on the first empty point, {NAMES[point]}"
                )
        piece = "ring" if move.end & rings else "marker"
        return IllegalAction(f"a ring must stop on an empty point, and {NAMES[move.end]} holds a {piece}")

    def _misread(self, action: str) -> IllegalAction:
        """Why `action` is not of the form that this phase takes."""
        removal = action.startswith("x")
        points = action.removeprefix("x").split("-", 2)
        form = (removal, len(points))
        wanted, duty = {
            "place": ((False, 1), "place a ring, written like 'e2'"),
            "remove_row": ((True, 2), "remove a row, written like 'xe2-e6'"),
            "remove_ring": ((True, 1), "remove one of their rings, written like 'xf5'"),
        }.get(self.phase, ((False, 2), "move a ring, written like 'e2-e5'"))
        if form != wanted or not all(point[:1].isalpha() and point[1:].isdecimal() for point in points):
            return IllegalAction(f"{COLOURS[self.seat]} must {duty}, not {action[:20]!r}")
        for point in points:
            if point not in POINTS:
                return IllegalAction(f"there is no point {point[:20]!r} on the board")
        start, end = points
        if not removal:
            if start == end:
                return IllegalAction("a ring must leave its point")
            return IllegalAction(f"a ring moves along a line, and no line joins {start} and {end}")
        if f"x{end}-{start}" in ROWS:
            return IllegalAction(f"a row's ends are written in ascending order: 'x{end}-{start}'")
        return IllegalAction(f"a row is exactly five points in a line, and {start} to {end} is not")
