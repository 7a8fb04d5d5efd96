"""Reading a result as people write it, such as `1-0`, `Bob wins on time` or Wye's own words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wye.records.importers import notation
from wye.records.importers.transcript import Stated

_MAX_LENGTH = 300
_OWN_WORDS = re.compile(r"\w+; (drawn|won by seat[\w ]+)(; scores [0-9-]+)?|aborted; \w+")
_NOTHING = re.compile(r"[*?-]*|n/a|none|nobody|unknown")
_UNFINISHED = re.compile(
    r"^(playing|waiting|open)$|\b(aborted|abandoned|adjourned|cancell?ed|void|unfinished|incomplete|ongoing"
    r"|in progress|not finished|no result)\b"
)
_DRAWN = re.compile(r"\b(drawn?|tied?|agreement)\b|(1/2|½|0[.,]5) ?[-:] ?(1/2|½|0[.,]5)|^=$")
_REASONS = {
    "timeout": re.compile(r"\btimed?[ -]?out|\b(on|of|by) time\b|\btime forfeit|\bflag|(^|[+(])t(ime)?\b"),
    "resignation": re.compile(r"\bresign|\bgave up\b|\+r\b"),
    "idle": re.compile(r"\bidle\b"),
    "no_show": re.compile(r"\bno[ _-]show"),
    "walkout": re.compile(r"\bwalkout\b"),
    "agreement": re.compile(r"\bagree"),
}
_KEYWORD = re.compile(r"by|on|of|to|and|the|has|game|time|won|wins?|winner|lost|out|seat|player|scores?")

# Each player is replaced by a mark such as <0> before these are tried.
_MARKS = r"(<\d>(?:(?:,| and| &) <\d>)*)"
_WINNERS = [
    re.compile(rf"\b(?:won by|winners?(?: is|:)?|(?:win|victory) (?:for|to|by)|lost to) {_MARKS}"),
    re.compile(rf"{_MARKS}(?: \([^)]*\))?(?:(?: has| is the)? (?:wins?|won|winner|beats?|defeat\w+)\b|\+)"),
    re.compile(rf"^{_MARKS}(?:$|[,;]? (?:by |on |[(0-9])[^<]*$)"),
]
_LOSER = re.compile(
    r"<(\d)>(?:'s| has)? (?:resign|los[et]|forfeit|timed? ?out|ran out|out of time|gave up|flag)"
    r"|(?:resignation|timeout) (?:by|of) <(\d)>"
)
_PAIRING = re.compile(r"<(\d)> ([0-9]{1,3}) ?[-:] ?([0-9]{1,3}) <(\d)>")
_SCORES = re.compile(r"\bscores? ([0-9]{1,9}(?:-[0-9]{1,9})+)\b")
_FIGURES = re.compile(r"(?<![\w-])[0-9]{1,3}(?: ?- ?[0-9]{1,3})+(?![\w-])|^[0-9]{1,3} ?: ?[0-9]{1,3}$")


class Claim(NamedTuple):
    """The parts of a result that a file states."""

    reason: str | None = None
    winners: frozenset[int] = frozenset()
    losers: frozenset[int] = frozenset()
    drawn: bool = False
    unfinished: bool = False
    scores: tuple[int, ...] = ()
    """In the order of the seats."""
    figures: tuple[int, ...] = ()
    """The scores in any order, as in "Black wins 3-1"."""


class Table(NamedTuple):
    """What the words of a result can refer to."""

    names: Sequence[str | None]
    colours: Sequence[str]
    endings: Collection[str]
    in_seat_order: bool
    """Whether the first figure of 1-0 can only be that of seat 0."""


def read(stated: Stated, table: Table) -> Claim | None:
    """Return what the words claim, or None if they are not understood."""
    words = _fold(stated.text)
    if _NOTHING.fullmatch(words):
        return Claim()
    # A player may be called anything, even "won by seat 1".
    words = _mark_players(words, () if _OWN_WORDS.fullmatch(words) else table.names, table.colours)
    claim = _with_figures(_verdict(words, table.endings), words, table.in_seat_order)
    if claim and not (claim.winners or claim.losers or claim.drawn):
        if stated.names_winner and len(named := _seats_in(words)) == 1:
            claim = claim._replace(winners=named)
        elif stated.required and _UNFINISHED.search(words):
            claim = Claim(unfinished=True, scores=claim.scores)
    return claim if claim and any(claim) else None


def _verdict(words: str, endings: Collection[str]) -> Claim:
    opening = words.partition(";")[0]
    reasons = (reason for reason, pattern in _REASONS.items() if pattern.search(words))
    winners = next((found[1] for pattern in _WINNERS if (found := pattern.search(words))), "")
    loser = _LOSER.search(words)
    return Claim(
        reason=opening if opening in endings else next(reasons, None),
        winners=_seats_in(winners),
        losers=_seats_in(loser[0] if loser else ""),
        drawn=bool(_DRAWN.search(words)),
    )


def _with_figures(claim: Claim, words: str, in_seat_order: bool) -> Claim | None:
    """Add what figures such as 1-0 or 3-2 say. Return None if it is unclear whose they are."""
    if found := _SCORES.search(words):
        return claim._replace(scores=_numbers(found[1]))
    if (pairing := _PAIRING.search(words)) and int(pairing[2]) != int(pairing[3]):
        claim = claim._replace(
            winners=frozenset({int(pairing[1 if int(pairing[2]) > int(pairing[3]) else 4])})
        )
    if not (found := _FIGURES.search(words)):
        return claim
    figures = _numbers(found[0])
    is_win = sorted(figures) == [0, 1]
    if claim.winners or claim.losers or claim.drawn:
        return claim if is_win else claim._replace(figures=figures)
    if not in_seat_order:
        return None
    return claim._replace(winners=frozenset({figures.index(1)})) if is_win else claim._replace(scores=figures)


def _mark_players(words: str, names: Sequence[str | None], colours: Sequence[str]) -> str:
    """Replace each mention of a player by the number of their seat in angle brackets."""
    seats = _seats_by_name(names) | {"first player": 0, "second player": 1}
    seats |= {f"seat {seat}": seat for seat in range(10)} | {f"player {seat + 1}": seat for seat in range(9)}
    for seat, colour in enumerate(colours):
        seats[colour] = seat
        words = re.sub(rf"^{colour[0]}\+", f"{colour}+", words)
    mention = "|".join(map(re.escape, sorted(seats, key=len, reverse=True)))
    return re.sub(
        rf"(?<!\w)({mention})(?!\w)|[<>]", lambda found: f"<{seats[found[1]]}>" if found[1] else "", words
    )


def _seats_by_name(names: Sequence[str | None]) -> dict[str, int]:
    """Return each name, and each word of one, that can only mean one player."""
    whole = [_fold(name or "") for name in names]
    forms = [{name, *re.findall(r"\w{3,}", name)} for name in whole]
    uses = Counter(form for own in forms for form in own)
    seats = {form: seat for seat, own in enumerate(forms) for form in own if uses[form] == 1}
    seats |= {name: seat for seat, name in enumerate(whole) if whole.count(name) == 1}
    patterns = (_KEYWORD, _DRAWN, _UNFINISHED, *_REASONS.values())
    return {
        form: seat
        for form, seat in seats.items()
        if any(map(str.isalpha, form)) and not any(pattern.fullmatch(form) for pattern in patterns)
    }


def _fold(text: str) -> str:
    plain = unicodedata.normalize("NFC", text[:_MAX_LENGTH]).casefold().translate(notation.TYPOGRAPHY)
    return " ".join(plain.split()).rstrip(".!")


def _seats_in(words: str) -> frozenset[int]:
    return frozenset(map(int, re.findall(r"<(\d)>", words)))


def _numbers(figures: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", figures)))
