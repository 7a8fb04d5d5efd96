import pytest

from tests.support.offline import Table
from wye.core.clock import DAY
from wye.core.refusals import Conflict, Forbidden
from wye.matches.model import events as ev
from wye.matches.model import play, result, timing
from wye.matches.model.view import project

BLITZ = ev.Clock(initial=60, increment=2)


def opened(game="yote", seats=2, clock=BLITZ):
    """A table at which everybody has made a first move."""
    table = Table(game, seats, clock)
    while len(table.match.moved) < len(table.match.seats):
        table.act()
    return table


def test_the_seat_to_act_is_charged_and_gets_the_increment():
    table = Table("yote", clock=BLITZ)
    table.wait(5000), table.act("a1"), table.wait(1000), table.act("f5")
    assert table.match.clocks.remaining == (57_000, 61_000)


@pytest.mark.parametrize(("game", "seats"), [("yinsh", 2), ("yote", 2), ("yspahan", 4)])
def test_the_increment_comes_once_a_turn_however_many_actions_it_has(game, seats):
    table = Table(game, seats, BLITZ)
    match = table.play()
    assert match.ply > match.state.turn
    assert sum(match.clocks.remaining) == seats * 60_000 + 2000 * match.state.turn


def test_days_start_afresh_each_turn():
    table = opened(clock=ev.Clock(days=3))
    table.wait(2 * DAY), table.act()
    assert table.match.clocks.remaining == (3 * DAY, 3 * DAY)
    assert table.wait(3 * DAY - 1) == []
    assert table.wait(1)[-1].reason == "timeout"


def test_the_flag_falls_at_the_deadline_and_the_clock_then_stands():
    table = opened()
    assert table.wait(61_999) == []
    forfeited, ended = table.wait(1)
    assert (forfeited, ended.winners) == (ev.Forfeited(0, "timeout"), (1,))
    view = project(table.match)
    assert view.public.clocks.running is None and view.public.clocks.remaining == [0, 62_000]
    assert table.wait(99 * DAY, [(table.now - 5, table.now + 5)]) == [] and project(table.match) == view


@pytest.mark.parametrize(("clock", "limit"), [(BLITZ, 30_000), (ev.Clock(days=2), 2 * DAY)])
@pytest.mark.parametrize("moves", [0, 1])
def test_a_match_in_which_somebody_never_moves_is_aborted(clock, limit, moves):
    table = Table("yote", clock=clock, rated=True)
    table.play(moves)
    assert table.wait(limit - 1) == []
    table.wait(1)
    assert (table.match.ending.reason, result.why_unrated(table.match)) == ("no_first_move", "aborted")


def test_an_untimed_match_ends_after_30_idle_days():
    table = opened(clock=None)
    assert table.wait(30 * DAY - 1) == []
    assert (table.wait(1)[-1].reason, table.match.status) == ("idle", "finished")


def test_a_table_that_never_fills_expires():
    table = Table("yote", [ev.Seat("player", "ann"), ev.Seat("open")])
    assert table.wait(timing.UNFILLED)[-1].reason == "expired"


def test_an_outage_is_given_back_once_and_before_any_flag():
    table = opened()
    outage = [(table.now + 1000, table.now + 500_000)]
    assert table.wait(501_000, outage) == [ev.Credited(0, 499_000)]
    assert table.wait(0, outage) == [] and table.match.clocks.remaining[0] == 60_000


def test_a_hosted_ai_never_flags():
    table = Table("yote", [ev.Seat("ai", level=1), ev.Seat("player", "ann")], BLITZ)
    assert table.wait(DAY) == []
    table.act()
    assert table.match.status == "playing"


def test_at_a_larger_table_those_who_give_up_rank_last_and_an_ai_plays_on():
    table = opened("yspahan", 4)
    late = table.match.to_act
    table.wait(DAY)
    assert table.match.status == "playing" and table.match.ai_to_act
    with pytest.raises(Forbidden, match="AI plays your seat"):
        play.act(table.match, table.match.players[late], table.match.ply, "end")
    quitter = (late + 1) % 4
    table.add(play.resign(table.match, table.match.players[quitter]))
    places = result.places(table.play())
    assert (places[late], places[quitter]) == (4, 3)
    assert not {late, quitter} & set(table.match.ending.winners)


def test_a_draw_offer_stands_until_it_is_answered_or_played_past():
    table = opened()
    table.add(play.offer_draw(table.match, "ann"))
    table.add(play.decline_draw(table.match, "bo"))
    with pytest.raises(Conflict, match="next turn"):
        play.offer_draw(table.match, "ann")
    table.act()
    table.add(play.offer_draw(table.match, "ann"))
    table.act()
    assert table.match.draw_offer is None
    table.add(play.offer_draw(table.match, "ann"))
    table.add(play.offer_draw(table.match, "bo"))
    assert (table.match.ending.reason, result.places(table.match)) == ("agreement", [1, 1])
    with pytest.raises(Conflict, match="table of two"):
        play.offer_draw(opened("yspahan", 3).match, "ann")
