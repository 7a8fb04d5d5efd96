"""The contract that every game keeps, so that nothing else has to name one."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Final, Literal, Protocol

from wye.games.checks import BadView
from wye.games.options import BadOptions, Option, Options, Value

CHANCE: Final = "chance"
Actor = int | Literal["chance"] | None
Board = dict[str, Any]


class IllegalAction(ValueError):
    """The message names the rule that forbids the action, in one sentence that a player can be shown."""


def score_line(seat: int, points: int, why: str) -> str:
    """Return the sentence of `State.explain_scores` for one gain."""
    return f"Seat {seat} scores {points} point{'s' * (points != 1)} for {why}."


class Dice(Protocol):
    """A source of chance, such as `random.Random`."""

    def randrange(self, n: int, /) -> int: ...


class State(ABC):
    """A position. It never changes: `apply` makes the next one."""

    __slots__ = ()

    game: ClassVar[str]
    """The name under which `games.get` finds the rules."""
    rules_version: int | None = None
    """The version to pass to `games.get`. None means the newest, which suits a game that has only one."""

    @property
    @abstractmethod
    def options(self) -> Options:
        """Every option of the game, with presets and defaults filled in."""

    @property
    @abstractmethod
    def to_act(self) -> Actor:
        """A seat from 0, `CHANCE`, or None once the game is over."""

    @property
    @abstractmethod
    def turn(self) -> int:
        """A count that rises each time a turn ends. One turn may take several actions."""

    @property
    def turn_seat(self) -> int | None:
        """Whose turn it is. Another seat may have to decide something during it."""
        seat = self.to_act
        return seat if isinstance(seat, int) else None

    @property
    @abstractmethod
    def scores(self) -> list[int]:
        """One score for each seat; more is better."""

    @property
    @abstractmethod
    def winners(self) -> list[int]:
        """The winning seats. Empty during play and after a draw."""

    @property
    @abstractmethod
    def end_reason(self) -> str | None:
        """The key in `Game.endings` of the rule that ended the game, or None during play."""

    @abstractmethod
    def legal_actions(self) -> list[str]:
        """Sorted as plain strings. Empty when chance is to act or the game is over."""

    @abstractmethod
    def apply(self, action: str) -> "State":
        """The position after a seat's action or a chance outcome. Raises `IllegalAction`."""

    @abstractmethod
    def view(self, seat: int | None) -> Board:
        """What `seat` (None for a spectator) may see, ready for JSON and fitting `Game.board_schema`."""

    @abstractmethod
    def describe(self, action: str) -> str:
        """A legal or masked action in words, with no subject: "takes 4 camels".

        The words tell nothing that the action and the spectator's view do not.
        """

    def explain_scores(self, action: str) -> list[str]:
        """Public sentences on every point that a legal or masked action brings, and on a new day or week.

        Each gain has one that begins like "Seat 0 scores 4 points for". They are worked out on request.
        """
        return []

    def sample_chance(self, rng: Dice) -> str:
        """A fair outcome. The rules version fixes which calls are made to `rng`, and in what order."""
        raise IllegalAction("chance is not to act")

    @property
    def private_to(self) -> int | None:
        """The one seat that may see the coming chance outcome, or None if all may."""
        return None

    def mask(self, action: str, viewer: int | None) -> str:
        """An action made in this position, as `viewer` sees it."""
        return action

    def reveals(self, action: str) -> bool:
        """Whether a seat's action shows the others something that it had hidden, such as a card."""
        return False

    def forced_action(self) -> str | None:
        """The action to play, if public information alone shows that there is no other."""
        legal = self.legal_actions()
        return legal[0] if len(legal) == 1 else None


class Game(ABC):
    """One version of one game's rules."""

    name: ClassVar[str]
    title: ClassVar[str]
    rules_version: ClassVar[int] = 1
    seat_counts: ClassVar[tuple[int, ...]] = (2,)
    """A game with several counts takes the one to use from an option named `players`."""
    has_chance: ClassVar[bool] = False
    """Only what chance deals can be hidden, so a game without it has one view for everybody."""
    option_list: ClassVar[tuple[Option, ...]] = ()
    presets: ClassVar[Mapping[str, Options]] = {"default": {}}
    endings: ClassVar[Mapping[str, str]]
    """Each `State.end_reason`, with a sentence for the players."""
    board_schema: ClassVar[Mapping[str, Any]]
    """The JSON Schema of `State.view`, without references."""

    def new(self, options: Mapping[str, object] | None = None) -> State:
        """The starting position. Raises `BadOptions`."""
        return self.start(self.resolve(options))

    @abstractmethod
    def start(self, options: Options) -> State:
        """The starting position under options that `resolve` returned."""

    @abstractmethod
    def from_view(self, options: Options, board: Board, rng: Dice) -> State:
        """A position that looks like `board`, with whatever it hides drawn from `rng`.

        Raises `BadView` for a board that is malformed, or that breaks what holds in every position.
        """

    def resume(self, options: Options, board: Board) -> State:
        """The position in play that a spectator's view shows. Chance first deals afresh what it hides.

        Raises `BadView`, also for a position that makes sense only with the cards that were held.
        """
        state = self.from_view(options, board, random.Random(0))
        if state.to_act is None:
            raise BadView("the game is over in this position")
        if (seen := state.view(None)) | board != seen:
            raise BadView("the board's fields do not agree with each other")
        return state

    def unmask(self, options: Options, actions: Sequence[str]) -> list[str]:
        """A game's actions, with masked outcomes replaced by ones that fit as much of the rest as any can."""
        return list(actions)

    def unmask_after(self, start: State, actions: Sequence[str]) -> list[str]:
        """Like `unmask`, for actions that follow a position that `resume` returned."""
        return list(actions)

    def resolve(self, options: Mapping[str, object] | None = None) -> dict[str, Value]:
        """Every option's value: as given, else from the `preset` given, else the default."""
        if not isinstance(options, Mapping | None):
            raise BadOptions("options must map names to values")
        given = dict(options or {})
        preset = given.pop("preset", "default")
        if not isinstance(preset, str) or preset not in self.presets:
            raise BadOptions(f"option 'preset' must be one of {', '.join(self.presets)}, not {preset!r:.40}")
        known = {option.name: option for option in self.option_list}
        for name in given.keys() - known.keys():
            raise BadOptions(
                f"{self.title} has no option {name!r:.40}; it has {', '.join(['preset', *known])}"
            )
        chosen = {**self.presets[preset], **given}
        return {name: option.check(chosen.get(name, option.default)) for name, option in known.items()}

    def oldest_rules(self, options: Options) -> int:
        """The oldest rules version that plays these resolved options exactly as this version does."""
        return self.rules_version

    def seat_count(self, options: Options) -> int:
        return int(options.get("players", self.seat_counts[0]))

    def preset_of(self, options: Options) -> str | None:
        """The preset that resolved options amount to, whatever the number of players."""
        rules = [option for option in self.option_list if option.name != "players"]
        for name, preset in self.presets.items():
            if all(options[option.name] == preset.get(option.name, option.default) for option in rules):
                return name
        return None

    def options_schema(self) -> dict[str, Any]:
        properties = {option.name: option.schema() for option in self.option_list}
        preset = {
            "type": "string",
            "enum": list(self.presets),
            "description": "A named set of option values.",
        }
        return {
            "type": "object",
            "properties": {"preset": preset, **properties},
            "additionalProperties": False,
        }
