"""Points, tie-breaks, timers and limits, in the model alone."""

import itertools

import pytest

from tests.tournaments.simulation import START, Simulation, player
from wye.core.clock import DAY, MINUTE
from wye.core.refusals import Refusal
from wye.tournaments import pairing
from wye.tournaments.model import entries, organising, progress, terms
from wye.tournaments.model import events as ev
from wye.tournaments.model.standings import POINT, points_at
from wye.tournaments.model.tournament import Board, evolve
from wye.tournaments.records.export import recorded_standings


def points(places, no_shows=()):
    board = Board("m", 1, tuple("abcd"[: len(places)]), ev.Scored("m", "h", places, no_shows))
    return [round(one / POINT, 2) for one in points_at(board)]


def code(decide, *arguments):
    with pytest.raises(Refusal) as refusal:
        decide(*arguments)
    return refusal.value.code


def test_points_go_by_place_and_ties_share_them():
    assert (points((2, 1)), points((1, 1))) == ([0, 1], [0.5, 0.5])
    assert (points((1, 2, 3)), points((1, 1, 3))) == ([1, 0.5, 0], [0.75, 0.75, 0])
    assert (points((1, 2, 3, 4)), points((1, 2, 2, 4))) == ([1, 0.67, 0.33, 0], [1, 0.5, 0.5, 0])
    assert points((1, 2, 3, 4), (2, 3)) == [1, 0.67, 0, 0]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_seat_at_any_table_is_worth_half_a_point_on_average(seats):
    for merits in itertools.product(range(seats), repeat=seats):
        board = Board("m", 1, tuple("abcd"[:seats]), ev.Scored("m", "h", organising.ranked(merits)))
        assert sum(points_at(board)) * 2 == POINT * seats


def test_ties_are_broken_by_the_opponents_points():
    cup = Simulation("round_robin", 4)
    a, b, c, d = cup.players
    wins = {(a, b), (b, c), (b, d), (a, d), (c, a)}  # c and d draw.
    while paired := cup.pair():
        for table in paired.tables:
            cup.score(table.match, (1 + (table.players[::-1] in wins), 1 + (table.players in wins)))
    rows = [
        (r.rank, r.player, r.points, r.buchholz, r.sonneborn_berger)
        for r in recorded_standings(cup.state, {})
    ]
    assert rows == [
        (1, a, "2", "4", "2.5"),
        (2, b, "2", "4", "2"),
        (3, c, "1.5", "4.5", "2.25"),
        (4, d, "0.5", "5.5", "0.75"),
    ]


def test_a_swiss_goes_by_buchholz_first_and_those_level_on_everything_share_a_rank():
    cup = Simulation("swiss", 16, rounds=3, seed=3)
    list(cup.rounds())
    rows = recorded_standings(cup.state, {})
    merits = [tuple(map(float, (row.points, row.buchholz, row.sonneborn_berger))) for row in rows]
    assert merits == sorted(merits, reverse=True) != sorted(merits, key=lambda m: (m[0], m[2]), reverse=True)
    assert [row.rank for row in rows] == [1 + merits.index(own) for own in merits]


def test_evolve_leaves_the_tournament_that_it_is_given_as_it_was():
    cup = Simulation("swiss", 5, rounds=2)
    before, length = cup.state, len(cup.log)
    cup.leave(cup.players[0])
    list(cup.rounds())
    assert before == evolve(None, cup.log[:length]) != cup.state


def test_a_pairing_survives_a_late_entry_but_not_a_withdrawal_or_a_rival():
    cup = Simulation("swiss", 6)
    proposal, start = pairing.propose(cup.state, cup.now), cup.state
    cup.join(player("late"))
    [paired] = progress.pair(cup.state, proposal, cup.now)
    assert code(progress.pair, evolve(start, [(cup.now, paired)]), proposal, cup.now) == "stale_pairing"
    cup.leave(cup.players[0])
    assert code(progress.pair, cup.state, proposal, cup.now) == "stale_pairing"


def test_an_arena_gets_back_the_time_of_a_pause_and_of_each_outage_once():
    cup = Simulation("arena", 2, minutes=10)
    outages = [(START + 1000, START + 61_000)]
    cup.wait(2 * MINUTE, outages)
    cup.add(organising.pause(cup.state))
    outages.append((START + 3 * MINUTE, START + 4 * MINUTE))
    cup.wait(5 * MINUTE, outages)
    cup.add(organising.resume(cup.state))
    cup.wait(9 * MINUTE - 1, outages)
    assert (cup.state.status, cup.state.timer) == ("playing", START + 16 * MINUTE)
    cup.wait(MINUTE, [*outages, (START + 16 * MINUTE + 1, START + 17 * MINUTE)])
    assert cup.state.status == "finished"


def test_only_an_outage_during_check_in_puts_the_start_back():
    cup = Simulation("swiss", 2, start=False, check_in=True, starts_at=START + DAY)
    cup.wait(
        DAY - MINUTE, [(START, START + 60 * MINUTE), (START + DAY - 31 * MINUTE, START + DAY - 20 * MINUTE)]
    )
    assert (cup.state.checking_in, cup.state.timer) == (True, START + DAY + 10 * MINUTE)


def test_a_check_in_that_opens_late_puts_the_start_back():
    cup = Simulation("swiss", 2, start=False, check_in=True, starts_at=START + 40 * MINUTE)
    cup.wait(50 * MINUTE)
    assert (cup.state.status, cup.state.checking_in, cup.state.timer) == (
        "waiting",
        True,
        cup.now + 5 * MINUTE,
    )


@pytest.mark.parametrize("started", [False, True])
def test_a_tournament_that_its_organiser_forgets_is_cancelled(started):
    cup = Simulation("swiss", 2, start=started)
    cup.add(organising.pause(cup.state) if started else [])
    assert progress.wake_at(cup.state, cup.now) == START + 30 * DAY
    cup.wait(30 * DAY)
    assert cup.state.cancellation.reason == "expired"


@pytest.mark.parametrize(("system", "largest"), terms.MAX_PLAYERS.items())
def test_a_field_is_refused_past_its_limit(system, largest):
    cup = Simulation(system, largest - 1, start=False)
    cup.join(player("last"))
    assert code(cup.join, player("one too many")) == "tournament_full"


def test_coming_and_going_cannot_grow_a_log_for_ever():
    cup = Simulation("arena", 3)
    for _ in range(entries.MAX_JOINS_EACH):
        cup.join(player("restless"))
        cup.leave(player("restless"))
    assert code(cup.join, player("restless")) == "too_many_joins"
    for _ in range(organising.MAX_INTERVENTIONS):
        cup.add(organising.pause(cup.state))
        cup.add(organising.resume(cup.state))
    assert code(organising.pause, cup.state) == "too_many_changes"


def test_an_arena_ends_at_its_limit_on_matches(monkeypatch):
    monkeypatch.setattr(progress, "MAX_MATCHES", 7)
    cup = Simulation("arena", 6)
    for _ in cup.rounds():
        cup.now += 1000
    assert (cup.state.status, len(cup.state.boards)) == ("finished", 7)
