"""Finding cards for masked draws, so that a public record can be replayed.

Only the size of a hand steers the game, and every deck's contents are public, since a deck is the
full set or a discard pile. So one loose replay tells who drew from which deck and who showed which
card. What is left is a search: which of a seat's unnamed draws was each card that it showed?
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wye.games.contract import IllegalAction
from wye.games.yspahan import board
from wye.games.yspahan.actions import carry_out
from wye.games.yspahan.table import Table, without

SEARCH_WIDTHS = (16, 128, 1024, 8192)
"""How many guesses each attempt keeps. The last bounds the work on a forged record."""


class Draw(NamedTuple):
    ply: int
    seat: int
    deck: int
    card: str | None
    new_deck: tuple[str, ...]
    """The deck's contents, if this is its first draw."""


class Showing(NamedTuple):
    """A seat must hold one of these sets of cards."""

    seat: int
    choices: list[tuple[str, ...]]
    spent: bool


class Guess(NamedTuple):
    """What is still open after some clues. The parts are sorted, so that like guesses are equal."""

    unnamed: tuple[tuple[int, int], ...] = ()
    """The deck and seat of each draw that has no card yet."""
    spare: tuple[tuple[int, str], ...] = ()
    """The deck and name of each card that no draw has claimed."""
    held: tuple[tuple[int, str], ...] = ()
    """The seat and name of each named card in a hand."""


Naming = tuple[int, int, str]
"""The deck, seat and card of a draw."""


def unmask(table: Table, actions: Sequence[str]) -> list[str]:
    """Uses up `table`, whose hands are empty. Draws after the first action that cannot fit stay masked."""
    result = list(actions)
    if board.MASKED_DRAW not in result:
        return result
    clues = list(_clues(table, actions))
    fitted, guess, namings = _search(clues)
    namings, spare = list(namings), list(guess.spare)
    for clue in clues[:fitted]:
        if isinstance(clue, Draw) and clue.card is None:
            # A seat's draws from one deck are named in the order that it showed the cards.
            if naming := next((each for each in namings if each[:2] == (clue.deck, clue.seat)), None):
                namings.remove(naming)
                card = naming[2]
            else:
                card = next(card for deck, card in spare if deck == clue.deck)
                spare.remove((clue.deck, card))
            result[clue.ply] = f"card:{card}"
    return result


def waivers_that_build(table: Table, size: int) -> list[tuple[str, ...]]:
    """The sets of at most `size` cards with which the player could build, the smallest first."""
    return [cards for cards in board.WAIVERS.values() if len(cards) <= size and table.builds(cards)]


def lend(table: Table, seat: int | None, cards: tuple[str, ...], spare: int | None = None) -> None:
    """Trade hidden cards about until a hand (the deck, for None) holds `cards`, if that can be done.

    The hand of the seat `spare` is left alone.
    """
    piles = [*table.hands, table.deck]
    to = len(table.hands) if seat is None else seat
    for card in cards:
        source = next((at for at, pile in enumerate(piles) if card in pile and at != spare), None)
        other = next((other for other in piles[to] if other not in cards or piles[to].count(other) > 1), None)
        if card not in piles[to] and source is not None and other is not None:
            piles[source] = _swapped(piles[source], card, other)
            piles[to] = _swapped(piles[to], other, card)
    *table.hands, table.deck = piles


def _swapped(pile: tuple[str, ...], out: str, into: str) -> tuple[str, ...]:
    return tuple(sorted((*without(pile, out), into)))


def _clues(table: Table, actions: Sequence[str]) -> Iterator[Draw | Showing]:
    """Replay, lending each seat whatever cards it shows, up to the first action that even so is illegal."""
    deck, deck_is_new = -1, True
    for ply, action in enumerate(actions):
        verb, _, what = action.partition(":")
        clue: Draw | Showing | None = None
        if verb == "card" and table.step == "card":
            deck += deck_is_new
            card = None if action == board.MASKED_DRAW else what
            clue = Draw(ply, table.drawer, deck, card, table.deck if deck_is_new else ())
            deck_is_new = len(table.deck) == 1
            action = action if card is not None else f"card:{table.deck[0]}"
            lend(table, None, (card,) if card else ())
        elif verb == "work":
            choices = waivers_that_build(table, len(table.hands[table.player]))
            clue = Showing(table.player, choices, spent=False)
            for cards in clue.choices:
                if not table.can_build():
                    lend(table, table.player, cards)
        elif verb in ("play", "boost") or (verb == "build" and what in board.BUILDS):
            cards = board.BUILDS[what].cards if verb == "build" else (what,)
            clue = Showing(table.player, [cards], spent=True)
            lend(table, table.player, cards)
        try:
            carry_out(table, action)
        except IllegalAction:
            return
        if clue:
            yield clue


def _search(clues: list[Draw | Showing]) -> tuple[int, Guess, Sequence[Naming]]:
    """The guess that fits the most clues, and how many those are.

    Guesses advance side by side, thinned at random. Backtracking would drown in the choices that do
    not matter between a wrong guess and the clue that shows it up.
    """
    rng = random.Random(0)
    best: tuple[int, Guess, Sequence[Naming]] = (0, Guess(), ())
    for width in SEARCH_WIDTHS:
        guesses: dict[Guess, tuple[Naming, ...]] = {Guess(): ()}
        thinned = False
        for fitted, clue in enumerate(clues, 1):
            guesses = {
                after: namings + named
                for guess, namings in guesses.items()
                for after, named in _fits(guess, clue)
            }
            if not guesses:
                break
            if fitted > best[0]:
                best = (fitted, *next(iter(guesses.items())))
            if len(guesses) > width:
                guesses, thinned = dict(rng.sample(list(guesses.items()), width)), True
        if guesses or not thinned:
            break
    return best


def _fits(guess: Guess, clue: Draw | Showing) -> Iterator[tuple[Guess, tuple[Naming, ...]]]:
    if isinstance(clue, Showing):
        for cards in clue.choices:
            yield from _holding(guess, clue, cards)
        return
    spare = (*guess.spare, *((clue.deck, card) for card in clue.new_deck))
    if clue.card is None:
        yield Guess(tuple(sorted((*guess.unnamed, (clue.deck, clue.seat)))), spare, guess.held), ()
    elif (clue.deck, clue.card) in spare:
        held = tuple(sorted((*guess.held, (clue.seat, clue.card))))
        yield Guess(guess.unnamed, without(spare, (clue.deck, clue.card)), held), ()


def _holding(
    guess: Guess, clue: Showing, cards: tuple[str, ...]
) -> Iterator[tuple[Guess, tuple[Naming, ...]]]:
    if not cards:
        yield guess, ()
        return
    seat, card = clue.seat, cards[0]
    if (seat, card) in guess.held:
        held = without(guess.held, (seat, card)) if clue.spent else guess.held
        yield from _holding(guess._replace(held=held), clue, cards[1:])
        return
    held = guess.held if clue.spent else tuple(sorted((*guess.held, (seat, card))))
    for deck in sorted({deck for deck, spare in guess.spare if spare == card}):
        if (deck, seat) in guess.unnamed:
            rest = Guess(without(guess.unnamed, (deck, seat)), without(guess.spare, (deck, card)), held)
            for after, named in _holding(rest, clue, cards[1:]):
                yield after, ((deck, seat, card), *named)
