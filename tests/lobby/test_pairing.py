import pytest
from hypothesis import given
from hypothesis import strategies as st

from wye.ai import LEVELS, ladder
from wye.lobby import pairing
from wye.lobby.model import Ticket
from wye.matches.model import seating
from wye.matches.model.events import Clock

YOTE, YINSH = (seating.make_terms(game, {}, None, False) for game in ("yote", "yinsh"))
THREE, FOUR = (seating.make_terms("yspahan", {"players": seats}, None, False) for seats in (3, 4))


def ticket(player, rating=1500, terms=YOTE, at=0, **wishes):
    return Ticket(f"{player}{terms.game}{at}", player, terms, rating, at, **wishes)


def tables(tickets, now=0):
    return sorted(
        "".join(sorted(one.player for one in party.tickets)) for party in pairing.pair(tickets, now)
    )


def test_close_ratings_are_paired_within_a_second_and_any_within_30():
    assert tables([ticket("a", 1500), ticket("b", 1520)]) == ["ab"]
    assert tables([ticket("a", 1500), ticket("b", 1700)], 500) == ["ab"]
    apart = [ticket("a", 100), ticket("b", 3000, at=20_000)]
    assert (tables(apart, 24_000), tables(apart, 25_000)) == ([], ["ab"])


def test_a_crowd_is_paired_by_rating():
    ratings = dict(zip("abcdef", (1500, 1900, 1650, 1510, 1890, 1640), strict=True))
    assert tables([ticket(*pair) for pair in ratings.items()], 60_000) == ["ad", "be", "cf"]


@pytest.mark.parametrize(
    "other",
    [
        YINSH,
        seating.make_terms("yote", {"preset": "classic"}, None, False),
        seating.make_terms("yote", {}, Clock(days=1), False),
        seating.make_terms("yote", {}, None, True),
    ],
)
def test_only_equal_terms_meet(other):
    assert tables([ticket("a"), ticket("b", terms=other)], 60_000) == []


def test_the_ai_fills_a_table_only_for_those_who_asked_and_only_after_the_wait():
    tickets = [
        ticket("a", 1900, FOUR, ai_after=10),
        ticket("b", 1900, FOUR, ai_after=99),
        ticket("c", 1900, FOUR),
    ]
    assert tables(tickets, 9999) == []
    (party,) = pairing.pair(tickets, 10_000)
    assert (party.tickets, party.ai) == (tickets[:2], [4, 4])


@pytest.mark.parametrize("terms", [YINSH, FOUR], ids=["yinsh", "yspahan"])
def test_the_ai_that_fills_a_table_has_the_nearest_rating(terms):
    def level_for(rating):
        return pairing.pair([ticket("a", rating, terms, ai_after=0)], 0)[0].ai[0]

    ratings = [rung.rating for rung in ladder.rungs(terms.game)]
    assert [level_for(rating + 30) for rating in ratings] == list(LEVELS)
    assert (level_for(100), level_for(9000)) == (1, 8)


def test_a_ticket_from_a_clock_that_is_ahead_has_not_waited():
    at_once, later = ticket("a", at=5, ai_after=0), ticket("b", terms=YINSH, at=5, ai_after=1)
    assert tables([at_once, later], now=0) == ["a"]


TICKETS = st.lists(
    st.builds(
        Ticket,
        id=st.uuids().map(str),
        player=st.sampled_from("abcdefghij"),
        terms=st.sampled_from([YOTE, THREE, FOUR]),
        rating=st.integers(1000, 2000),
        created_at=st.integers(0, 30_000),
        bots=st.booleans(),
        ai_after=st.none() | st.integers(0, 40),
    ).map(
        lambda one: Ticket(
            **{**{f: getattr(one, f) for f in one.__struct_fields__}, "bot": one.player in "abc"}
        )
    ),
    max_size=25,
)


@given(TICKETS)
def test_every_party_is_one_that_its_members_asked_for(tickets):
    parties = pairing.pair(tickets, 30_000)
    players = [one.player for party in parties for one in party.tickets]
    assert len(players) == len(set(players))
    for members, ai in parties:
        assert all(one.terms == members[0].terms for one in members)
        assert len(members) + len(ai) == members[0].terms.seats
        assert all(one.bots or not other.bot for one in members for other in members if other is not one)
        assert not ai or all(one.ai_after is not None for one in members)


@given(TICKETS)
def test_no_two_who_could_play_are_left_waiting(tickets):
    paired = {one.player for party in pairing.pair(tickets, 60_000) for one in party.tickets}
    left = [one for one in tickets if one.player not in paired and one.terms == YOTE]
    for one in left:
        assert not [
            other
            for other in left
            if other.player != one.player and (one.bots or not other.bot) and (other.bots or not one.bot)
        ]
