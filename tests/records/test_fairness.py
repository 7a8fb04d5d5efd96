"""Dice and draws are uniform. Each limit is the chi-squared value that fair dice pass 999 times in 1,000."""

import hashlib
from collections import Counter

import pytest

from tests.records.matches import Played
from wye.matches.model import chance
from wye.matches.model import events as ev

SECRET = hashlib.sha256(b"fair").hexdigest()
LIMITS = {2: 13.82, 5: 20.52, 8: 26.12, 35: 66.62}


def chi_squared(counts, kinds):
    expected = counts.total() / kinds
    assert len(counts) == kinds
    return sum((count - expected) ** 2 / expected for count in counts.values())


def dice_from(source, trial):
    """Only one of the things that a roll depends on changes between trials."""
    digest = hashlib.sha256(b"%d" % trial).hexdigest()
    return chance.DerivedDice(
        digest if source == "secret" else SECRET,
        "a" * 16,
        trial if source == "ply" else 1,
        chance.mix_nonce(chance.NO_NONCES, str(trial)) if source == "nonce" else chance.NO_NONCES,
    )


def position_before(kind):
    return next(
        step.before.state for step in Played("yspahan", 4).play(80).steps if isinstance(step.event, kind)
    )


@pytest.mark.parametrize("source", ["secret", "ply", "nonce"])
def test_dice_and_draws_are_uniform(source):
    rolling, drawing = position_before(ev.Rolled), position_before(ev.Dealt)
    faces = Counter("".join(rolling.sample_chance(dice_from(source, n)).split(":")[1] for n in range(3000)))
    cards = Counter(drawing.sample_chance(dice_from(source, n)) for n in range(9000))
    assert chi_squared(faces, 6) < LIMITS[5]
    assert chi_squared(cards, 9) < LIMITS[8]


def test_one_die_says_nothing_about_the_next():
    dice = dice_from("ply", 0)
    assert (
        chi_squared(Counter((dice.randrange(6), dice.randrange(6)) for _ in range(18_000)), 36) < LIMITS[35]
    )


def test_there_is_no_modulo_bias():
    # Taken modulo this number, a 32-bit draw would fall in the lowest third half of the time.
    dice = dice_from("ply", 0)
    assert chi_squared(Counter(dice.randrange(3 * 2**30) >> 30 for _ in range(3000)), 3) < LIMITS[2]
