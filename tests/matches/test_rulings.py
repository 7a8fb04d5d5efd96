import pytest

from tests.records.matches import PEOPLE, Played
from wye.core.refusals import Conflict, Invalid
from wye.matches.model import events as ev
from wye.matches.model import play, result, rulings, timing


def test_added_time_moves_the_deadline():
    played = Played("yinsh").play(4)
    before = timing.deadline(played.match)
    assert timing.deadline(played.rule("add_time", 0, 60_000).match) == before + 60_000


def test_a_pause_stops_the_clock_and_the_play_until_it_is_lifted():
    played = Played("yinsh").play(4).rule("pause")
    left = played.match.clocks.remaining
    with pytest.raises(Conflict, match="paused"):
        played.wait(timing.IDLE).play(1)
    assert played.rule("resume").match.clocks.remaining == left
    assert played.play(1).match.ply == 5


def test_a_void_aborts_a_match_in_play_and_leaves_a_finished_one_its_result():
    assert Played("yinsh").play(4).rule("void").match.status == "aborted"
    finished = Played("yinsh").play(4).command(play.resign, PEOPLE[0].id)
    ending = finished.match.ending
    voided = finished.rule("void").match
    assert (voided.void, voided.ending, result.places(voided)) == (True, ending, [2, 1])


@pytest.mark.parametrize(
    ("ruling", "refusal"),
    [
        (ev.Ruled("resume", "a", "b"), Conflict),
        (ev.Ruled("add_time", "a", "b", 0, 1000), Conflict),
        (ev.Ruled("add_time", "a", "b", 2, 1000), Invalid),
        (ev.Ruled("add_time", "a", "b", 0, -1000), Invalid),
        (ev.Ruled("add_time", "a", "b", 0, rulings.MAX_TIME_ADDED + 1), Invalid),
        (ev.Ruled("pause", "a", "b", 0), Invalid),
        (ev.Ruled("void", " ", "b"), Invalid),
        (ev.Ruled("void", "a", "two\nlines"), Invalid),
        (ev.Ruled("void", "a", "b" * 501), Invalid),
    ],
)
def test_a_ruling_that_makes_no_sense_in_an_untimed_match_is_refused(ruling, refusal):
    with pytest.raises(refusal):
        rulings.rule(Played("yinsh", clock=None).match, ruling)
