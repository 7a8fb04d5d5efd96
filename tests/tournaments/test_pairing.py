"""Pairing in each format, over fields of 2 to 60 with players who come and go."""

import itertools
from collections import Counter

import pytest

from tests.tournaments.simulation import Simulation, player
from wye.tournaments.model import berger, progress, view
from wye.tournaments.model.standings import POINT, standings
from wye.tournaments.pairing import arena, dutch
from wye.tournaments.records import referee

QUICK = (*range(2, 15), 23, 37, 60)
FIELDS = [pytest.param(n, marks=[] if n in QUICK else [pytest.mark.slow]) for n in range(2, 61)]
needs_dutch = pytest.mark.skipif(not dutch.is_installed(), reason="py4swiss is not installed")


def meetings(tables):
    return Counter(frozenset(pair) for table in tables for pair in itertools.combinations(table, 2))


def met_so_far(cup):
    return meetings(board.present for board in cup.state.boards.values() if not board.is_open)


def seated(paired):
    return [one for table in paired.tables for one in table.players]


def come_and_go(cup, newcomers=True):
    """Now and then a player withdraws, comes back or enters late."""
    for one in cup.state.active:
        if cup.rng.random() < 0.04:
            cup.leave(one)
    if len(cup.state.rounds) != cup.state.total_rounds and cup.rng.random() < 0.3:
        away = [one for one in cup.state.entrants if not cup.state.is_active(one)]
        for one in [*away[:1], *[player(f"late {cup.state.version}")] * newcomers]:
            cup.join(one)


def check_the_end(cup):
    """The tournament has finished, the verifier agrees with each event, and no point is made or lost."""
    assert cup.state.status == "finished"
    assert referee.follow(cup.log) == cup.state
    boards = [board for board in cup.state.boards.values() if board.places]
    byes = sum(len(paired.byes) for paired in cup.state.rounds)
    rows = standings(cup.state)
    assert sum(row.points for row in rows) == POINT * byes + sum(POINT // 2 * len(b.players) for b in boards)
    assert [row.points for row in rows] == sorted((row.points for row in rows), reverse=True)


def every_pairing(players):
    if len(players) < 2:
        yield []
    for other in players[1:]:
        for rest in every_pairing([one for one in players[1:] if one != other]):
            yield [(players[0], other), *rest]


@needs_dutch
@pytest.mark.parametrize("field", FIELDS)
def test_a_swiss_pairs_everybody_once_a_round_and_repeats_only_if_it_says_so(field):
    cup = Simulation("swiss", field, seed=field, rounds=6 if field < 15 else 4)
    for paired in cup.rounds(mishaps=0.08):
        assert sorted([*seated(paired), *paired.byes]) == sorted(cup.state.active)
        assert len(paired.byes) == len(cup.state.active) % 2
        repeats = met_so_far(cup).keys() & meetings(table.players for table in paired.tables).keys()
        earlier_byes = [one for before in cup.state.rounds[:-1] for one in before.byes]
        assert paired.method == "fallback" or not (repeats or set(paired.byes) & set(earlier_byes))
        assert view.report(cup.state).repeats[-1] == len(repeats)
        come_and_go(cup)
    check_the_end(cup)


@needs_dutch
def test_the_dutch_rules_pair_the_top_half_with_the_bottom_half_and_then_by_score():
    cup = Simulation("swiss", 9, rounds=4)
    number = {one: index + 1 for index, one in enumerate(cup.players)}
    first = cup.pair()
    pairs = [tuple(map(number.get, table.players)) for table in first.tables]
    assert pairs in ([(1, 5), (6, 2), (3, 7), (8, 4)], [(5, 1), (2, 6), (7, 3), (4, 8)])
    assert (first.method, first.byes) == ("dutch", (cup.players[8],))
    for table, pair in zip(first.tables, pairs, strict=True):
        cup.score(table.match, (1, 2) if pair[0] < pair[1] else (2, 1))
    # 1 to 4 and 9 have a point. 1 and 3 are due the same seat, and 9 must not float down twice running.
    second = [{number[one] for one in table.players} for table in cup.pair().tables]
    assert second[:2] == [{1, 4}, {2, 9}] and 3 in second[2]


@pytest.mark.parametrize("try_dutch", [pytest.param(True, marks=needs_dutch), False])
@pytest.mark.parametrize("field", [12, 21, 30])
def test_first_moves_are_balanced(field, try_dutch):
    cup = Simulation("swiss", field, seed=field, rounds=8)
    for paired in itertools.islice(cup.rounds(try_dutch=try_dutch), 7):  # The last round may excuse leaders.
        seats = dict.fromkeys(cup.players, "")
        for board in cup.state.boards.values():
            for seat, one in enumerate(board.players):
                seats[one] += str(seat)
        if paired.method == "dutch" or not try_dutch:
            assert all(abs(had.count("0") - had.count("1")) <= 2 for had in seats.values())


@pytest.mark.parametrize("field", range(2, 10))
def test_with_more_rounds_than_opponents_each_round_has_the_fewest_repeats(field):
    cup, methods = Simulation("swiss", field, seed=field, rounds=field + 3), set()
    for paired in cup.rounds():
        met = met_so_far(cup)
        met.update(frozenset((one, "bye")) for before in cup.state.rounds[:-1] for one in before.byes)
        pairs = [*(table.players for table in paired.tables), *((one, "bye") for one in paired.byes)]

        def repeats(pairs, met=met):
            return sum(frozenset(pair) in met for pair in pairs)

        assert repeats(pairs) == min(map(repeats, every_pairing(cup.players + ["bye"] * (field % 2))))
        methods.add(paired.method)
    assert methods - {"dutch"} and len(cup.state.rounds) == field + 3
    byes = Counter(one for paired in cup.state.rounds for one in paired.byes)
    assert max(byes[one] for one in cup.players) - min(byes[one] for one in cup.players) <= 1


def test_without_the_library_a_swiss_is_paired_by_score_and_says_so(monkeypatch):
    monkeypatch.setattr(dutch, "is_installed", lambda: False)
    cup = Simulation("swiss", 33, rounds=6)
    assert {paired.method for paired in cup.rounds()} == {"matching"}
    assert max(met_so_far(cup).values()) == 1
    check_the_end(cup)


def test_the_berger_tables_for_six():
    rounds = [" ".join(f"{a + 1}-{b + 1}" for a, b in berger.pairs(6, n, False)) for n in range(1, 6)]
    assert rounds == ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


@pytest.mark.parametrize("field", FIELDS)
def test_the_berger_tables_bring_everybody_together_with_balanced_first_moves(field):
    for double in (False, True):
        numbers = range(1, berger.count_rounds(field, double) + 1)
        pairs = [pair for n in numbers for pair in berger.pairs(field, n, double) if field not in pair]
        wanted = itertools.permutations if double else itertools.combinations
        assert sorted(pairs if double else map(tuple, map(sorted, pairs))) == list(wanted(range(field), 2))
        for one in range(field):
            seats = "".join(str(pair.index(one)) for pair in pairs if one in pair)
            assert abs(seats.count("0") - seats.count("1")) <= 1
            assert field < 5 or not ("000" in seats or "111" in seats)


@pytest.mark.parametrize("field", FIELDS)
def test_in_a_round_robin_the_opponents_of_a_withdrawn_player_get_byes(field):
    cup = Simulation("round_robin", field, seed=field, double=field % 3 == 0 and field < 20)
    for paired in cup.rounds(mishaps=0.03):
        assert sorted([*seated(paired), *paired.byes]) == sorted(cup.state.active)
        come_and_go(cup, newcomers=False)
    assert max(met_so_far(cup).values(), default=0) <= 1 + cup.state.terms.double
    check_the_end(cup)


@pytest.mark.parametrize("field", FIELDS)
def test_yspahan_sits_at_tables_of_four_and_of_three_as_the_numbers_need(field):
    cup = Simulation("swiss", field, game="yspahan", seed=field, rounds=3)
    for paired in cup.rounds(mishaps=0.08):
        count, sizes = len(cup.state.active), Counter(len(table.players) for table in paired.tables)
        assert sorted([*seated(paired), *paired.byes]) == sorted(cup.state.active)
        assert len(paired.byes) == (count == 5)
        assert sizes == {2: 1} if count == 2 else sizes.keys() <= {3, 4} and sizes[3] < 4
        assert count < 20 or view.report(cup.state).repeats[-1] == 0
        come_and_go(cup)
    check_the_end(cup)


@pytest.mark.parametrize(("field", "rounds", "unavoidable"), [(8, 2, 4), (12, 2, 3), (16, 2, 0), (28, 5, 0)])
def test_yspahan_repeats_no_more_than_it_must_and_shares_the_seats(field, rounds, unavoidable):
    cup = Simulation("swiss", field, game="yspahan", rounds=rounds)
    tables = [table.players for paired in cup.rounds() for table in paired.tables]
    assert sum(view.report(cup.state).repeats) == unavoidable
    seats = Counter((one, seat) for table in tables for seat, one in enumerate(table))
    assert max(seats.values()) <= 2 and len(seats) >= 0.9 * field * min(rounds, 4)


def test_tables_of_three_go_round():
    cup = Simulation("swiss", 31, game="yspahan", rounds=5)
    short = Counter(
        one for paired in cup.rounds() for t in paired.tables for one in t.players if len(t.players) == 3
    )
    assert max(short.values()) <= 2 and len(short) >= 13


def test_yspahan_can_be_played_at_tables_of_three_or_two():
    threes = Simulation("swiss", 10, game="yspahan", options={"players": 3}).pair()
    twos = Simulation("round_robin", 4, game="yspahan", options={"players": 2}).pair()
    assert sorted(len(table.players) for table in (*threes.tables, *twos.tables)) == [2, 2, 3, 3, 4]


@pytest.mark.parametrize("game", ["yinsh", "yspahan"])
@pytest.mark.parametrize("field", FIELDS)
def test_an_arena_pairs_players_as_they_finish_and_not_with_their_last_opponent(field, game):
    cup, playing = Simulation("arena", field, game=game, seed=field, minutes=2), []
    while not cup.state.over:
        before = cup.state
        if paired := cup.pair():
            assert set(seated(paired)) <= set(progress.free_players(before, cup.now))
            playing += paired.tables
        for table in paired.tables if paired else ():
            last = [before.boards[m].players for one in table.players if (m := before.entrants[one].match)]
            if meetings([table.players]).keys() & meetings(last).keys():
                longest = cup.now - min(before.entrants[one].free_at for one in table.players)
                could_not_wait = game == "yspahan" and (not before.open_boards or longest >= arena.PATIENCE)
                assert len(before.active) == 2 or could_not_wait
        done = [table for table in playing if cup.rng.random() < 0.4]
        playing = [table for table in playing if table not in done]
        cup.finish(done, mishaps=0.05)
        if cup.now + 8000 < (cup.state.timer or 0):
            come_and_go(cup)
        cup.wait(8000)
    assert cup.state.boards
    check_the_end(cup)


def test_an_arena_pairs_near_rank_and_widens_with_the_wait():
    cup = Simulation("arena", 60, minutes=60)
    for _ in range(4):
        cup.wait(1000)
        rank = {row.player: place for place, row in enumerate(standings(cup.state))}
        tables = cup.pair().tables
        assert len(tables) == 30 and max(abs(rank[a] - rank[b]) for a, b in (t.players for t in tables)) <= 3
        cup.finish(tables)
    _, *middle, _ = (row.player for row in standings(cup.state))
    for one in middle:
        cup.leave(one)
    cup.wait(1000)
    assert len(cup.pair().tables) == 1  # With the others gone, first and last are neighbours.


def test_in_an_arena_those_far_apart_wait_for_a_while_before_they_meet():
    cup = Simulation("arena", 60, minutes=60)
    tables = cup.pair().tables
    cup.score(tables[0].match, (1, 2))
    cup.score(tables[-1].match, (1, 2))
    cup.leave(tables[0].players[1])
    cup.leave(tables[-1].players[0])
    waits = 0
    while not cup.pair():
        cup.wait(1000)
        waits += 1
    assert 10 <= waits <= 30


def test_in_an_odd_arena_nobody_is_left_over_twice_running():
    cup, left_over = Simulation("arena", 7, minutes=60), []
    for _ in range(10):
        paired = cup.pair()
        left_over += set(cup.players) - set(seated(paired))
        cup.wait(60_000)
        cup.finish(paired.tables)
    assert len(left_over) == 10 and all(a != b for a, b in itertools.pairwise(left_over))
