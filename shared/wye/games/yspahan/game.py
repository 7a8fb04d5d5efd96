"""Yspahan under the contract that all games keep."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from wye.games.checks import checked, require
from wye.games.contract import CHANCE, Actor, Board, Dice, Game, State
from wye.games.options import BadOptions, Option, Options, Value
from wye.games.yspahan import board, flow, hidden, view, words
from wye.games.yspahan.actions import carry_out
from wye.games.yspahan.legal import legal_actions
from wye.games.yspahan.schema import BOARD_SCHEMA
from wye.games.yspahan.table import CARD_STEPS, Table


class YspahanState(State):
    __slots__ = ("_table", "rules_version")

    game = "yspahan"

    def __init__(self, table: Table) -> None:
        self._table = table
        self.rules_version = table.rules_version

    @property
    def options(self) -> Options:
        table = self._table
        return {
            "players": table.players,
            "long_days": table.long_days,
            "caravanserai_always": table.caravanserai_always,
        }

    @property
    def to_act(self) -> Actor:
        table = self._table
        if table.step in ("roll", "card"):
            return CHANCE
        if table.step == "ransom":
            return table.city[table.visits[0]]
        return self.turn_seat

    @property
    def turn(self) -> int:
        table = self._table
        return table.round * len(table.order) + table.turn + (table.step == "over")

    @property
    def turn_seat(self) -> int | None:
        return None if self._table.step == "over" else self._table.player

    @property
    def scores(self) -> list[int]:
        return self._table.points.copy()

    @property
    def winners(self) -> list[int]:
        if self._table.step != "over":
            return []
        best = max(self._table.points)
        return [seat for seat, points in enumerate(self._table.points) if points == best]

    @property
    def end_reason(self) -> str | None:
        return "last_day" if self._table.step == "over" else None

    def legal_actions(self) -> list[str]:
        return sorted(legal_actions(self._table))

    def apply(self, action: str) -> "YspahanState":
        table = self._table.copy()
        carry_out(table, action)
        return YspahanState(table)

    def view(self, seat: int | None) -> Board:
        return view.view(self._table, seat)

    def describe(self, action: str) -> str:
        return words.describe(self._table, action)

    def explain_scores(self, action: str) -> list[str]:
        table = self._table.copy()
        table.notes = []
        # What follows a draw is the same for every card.
        masked = table.step == "card" and action == board.MASKED_DRAW
        carry_out(table, f"card:{table.deck[0]}" if masked else action)
        return table.notes

    def sample_chance(self, rng: Dice) -> str:
        """A roll calls `randrange(6)` for each white die, then for each yellow one, and adds 1.

        A draw calls `randrange(len(deck))` once, for an index into the deck in alphabetical order.
        """
        table = self._table
        if table.step == "card":
            return f"card:{table.deck[rng.randrange(len(table.deck))]}"
        if table.step != "roll":
            return super().sample_chance(rng)
        colours = [
            "".join(sorted(str(rng.randrange(6) + 1) for _ in range(dice)))
            for dice in (board.WHITE_DICE[table.players], table.yellow)
            if dice
        ]
        return ":".join(["roll", *colours])

    @property
    def private_to(self) -> int | None:
        return self._table.drawer if self._table.step == "card" else None

    def mask(self, action: str, viewer: int | None) -> str:
        return action if self.private_to in (None, viewer) else board.MASKED_DRAW

    def reveals(self, action: str) -> bool:
        verb, _, what = action.partition(":")
        if verb == "work":
            return not self._table.builds(())  # Only a card in hand makes the building possible.
        return verb in ("play", "boost") or (verb == "build" and bool(board.BUILDS[what].cards))

    def forced_action(self) -> str | None:
        table = self._table
        # An instant reply at these steps would show that the cards in hand are of no use.
        if table.step in (*CARD_STEPS, "work") and table.hands[table.player]:
            return None
        return super().forced_action()


class Yspahan(Game):
    name = "yspahan"
    title = "Yspahan"
    seat_counts = (2, 3, 4)
    has_chance = True
    option_list = (
        Option("players", 4, "Players", "Two play the publisher's variant.", choices=seat_counts),
        Option("long_days", False, "Long days", "A day lasts until everyone has rolled. For 3 or 4 players."),
        Option(
            "caravanserai_always",
            False,
            "Wider Caravanserai",
            "The Caravanserai also gives a card for the cube that a caravan card loads.",
        ),
    )
    presets: ClassVar[Mapping[str, Options]] = {
        "default": {},
        "long": {"long_days": True, "caravanserai_always": True},
    }
    endings: ClassVar[Mapping[str, str]] = {"last_day": "The third week is scored, and the most points win."}
    board_schema = BOARD_SCHEMA

    def resolve(self, options: Mapping[str, object] | None = None) -> dict[str, Value]:
        resolved = super().resolve(options)
        if resolved["long_days"] and resolved["players"] == 2:
            raise BadOptions(
                "long days need 3 or 4 players: with 2, leave out 'long_days' and the preset 'long'"
            )
        return resolved

    def start(self, options: Options) -> YspahanState:
        return YspahanState(self._set_up(options))

    def from_view(self, options: Options, board: Board, rng: Dice) -> YspahanState:
        table = self._set_up(options)
        checked(self.title, lambda: view.restore(table, board, rng))
        return YspahanState(table)

    def resume(self, options: Options, board: Board) -> YspahanState:
        table = _table_of(super().resume(options, board))
        require(table.step != "card", "a card is being drawn in this position")
        require(
            table.step != "work" or table.builds(()), "the building to come needs a card that was in hand"
        )
        flow.deal_afresh(table)
        return YspahanState(table)

    def unmask(self, options: Options, actions: Sequence[str]) -> list[str]:
        return self.unmask_after(self.start(options), actions)

    def unmask_after(self, start: State, actions: Sequence[str]) -> list[str]:
        return hidden.unmask(_table_of(start), actions)

    def _set_up(self, options: Options) -> Table:
        return flow.set_up(
            self.rules_version,
            int(options["players"]),
            bool(options["long_days"]),
            bool(options["caravanserai_always"]),
        )


class Yspahan2(Yspahan):
    """Version 2 of the rules, in which the draw that a caravan card earns never remakes the deck.

    Under version 1, a player who has emptied the deck can draw the played card back without end.
    """

    rules_version = 2

    def oldest_rules(self, options: Options) -> int:
        return 2 if options["caravanserai_always"] else 1


def _table_of(state: State) -> Table:
    assert isinstance(state, YspahanState)
    return state._table.copy()
