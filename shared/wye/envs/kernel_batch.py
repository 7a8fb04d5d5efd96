# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""Steps many games at once, whatever their rules. The C types are in kernel_batch.pxd.

Arrays come as flat memory views, zeroed, with a row for each table. Nothing here checks their size.
"""

from typing import Any

COMPILED = not __file__.endswith(".py")
WORD = 0xFFFFFFFFFFFFFFFF
GAMMA, FIRST_MIXER, SECOND_MIXER = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


class Dice:
    """SplitMix64, with the method that `State.sample_chance` calls, so that the rules can replay a game."""

    def __init__(self, state: int) -> None:
        self.state = state

    def randrange(self, n: int) -> int:
        self.state = self.state + GAMMA & WORD
        bits = (self.state ^ self.state >> 30) * FIRST_MIXER & WORD
        bits = (bits ^ bits >> 27) * SECOND_MIXER & WORD
        return (bits >> 32) * n >> 32


class Writer:
    """Writes observations one part after another, as `wye.games.features` makes them."""

    def __init__(self, cells: Any) -> None:
        self.cells, self.at = cells, 0

    def mark(self, index: int) -> None:
        """Set a cell of the part that comes next."""
        self.cells[self.at + index] = 1

    def mark_run(self, index: int, length: int) -> None:
        for cell in range(self.at + index, self.at + index + length):
            self.cells[cell] = 1

    def skip(self, size: int) -> None:
        self.at += size

    def one_hot(self, index: int, size: int) -> None:
        """A negative index sets no cell."""
        if index >= 0:
            self.mark(index)
        self.at += size

    def share(self, count: float, most: float) -> None:
        self.cells[self.at] = min(count / most, 1.0)
        self.at += 1


class Table:
    """One game after another. A subclass for each game fills in the four methods that do nothing here."""

    def __init__(self, seed: int) -> None:
        self.dice, self.first_dice = Dice(seed), seed
        self.history: list[int] = []  # the numbers of the seats' actions in this game
        # The legal actions, as the environments number them and as the game's kernel does.
        self.numbers, self.codes = [0] * 256, [0] * 256  # A swap in Yspahan has the most, 200.
        self.offered = self.chosen = self.seat = self.plies = 0

    def set_up(self) -> None:
        """Take the starting position."""

    def play(self, code: int) -> None:
        """Play an action, and then chance."""

    def survey(self) -> int:
        """Set `seat`, and `offer` each legal action. If there is none, return a bit for each winner."""
        return 0

    def observe(self, writer: Writer) -> None:
        """Write what `seat` sees."""

    def offer(self, number: int, code: int) -> None:
        self.numbers[self.offered], self.codes[self.offered] = number, code
        self.offered += 1

    def restart(self) -> None:
        self.history, self.first_dice = [], self.dice.state
        self.plies = self.offered = 0
        self.set_up()
        self.survey()


def choose(tables: list[Table], actions: Any) -> int:
    """Note each table's action. Return the first table at which it is illegal, or -1."""
    for row in range(len(tables)):
        table, place = tables[row], 0
        while place < table.offered and table.numbers[place] != actions[row]:
            place += 1
        if place == table.offered:
            return row
        table.chosen = place
    return -1


def advance(tables: list[Table], max_plies: int, winners: Any, terminated: Any, truncated: Any) -> None:
    """Play the chosen actions. Where a game ends, the next one starts."""
    for row in range(len(tables)):
        table = tables[row]
        table.history.append(table.numbers[table.chosen])
        table.plies += 1
        table.play(table.codes[table.chosen])
        table.offered = 0
        winners[row] = table.survey()
        if not table.offered:
            terminated[row] = 1
            table.restart()
        elif table.plies >= max_plies:
            truncated[row] = 1
            table.restart()


def show(tables: list[Table], observations: Any, masks: Any, seats: Any) -> None:
    writer, width = Writer(observations), len(masks) // len(tables)
    for row in range(len(tables)):
        table = tables[row]
        table.observe(writer)
        for place in range(table.offered):
            masks[row * width + table.numbers[place]] = 1
        seats[row] = table.seat
