"""How a bot shares its room among opponents, and its time among matches."""

import threading

import pytest

from tests.client.meddling import start
from tests.client.test_runner import first_action, invite, reaches, running
from tests.support.people import eventually
from wye.client import InvitationFilter, bot_state, thinking
from wye.client.engines import EngineBot
from wye.client.turns import BotFault

pytestmark = pytest.mark.usefixtures("working")
DAYS = {"days": 3}


@pytest.fixture(autouse=True)
def still_clock(site):
    """No flag falls, however slow the test. The bot learns of a jump from the next view that it gets."""
    site.clock.stop()


def statuses(client, views):
    return [client.get_match(view).status for view in views]


def settle(host, bot):
    """Returns once the bot has looked at every invitation up to now."""
    for _ in range(2):  # The first may be declined ahead of others.
        unwanted = invite(host, bot, clock={"initial": 1})
        eventually(lambda view=unwanted: host.get_match(view).end_reason == "declined")


def test_one_player_may_fill_every_place_but_does_not_shut_another_out(connect):
    ann, bo, cy, bot = connect(), connect(), connect(), connect(bot=True)
    anns = [invite(ann, bot) for _ in range(3)]
    with running(bot, at_once=2):
        settle(cy, bot)
        assert sorted(statuses(ann, anns)) == ["playing", "playing", "waiting"]
        reaches(bo, invite(bo, bot), 1)
        late = invite(cy, bot)
        settle(cy, bot)
        assert statuses(cy, [late]) == ["waiting"]
        bo.resign(next(bo.list_player_matches(bo.id)))
        reaches(cy, late, 1)
        assert statuses(ann, anns).count("waiting") == 1


def test_an_idle_match_takes_up_no_room_but_its_creators(working, connect):
    ann, bo, bot = connect(), connect(), connect(bot=True)
    with running(bot, at_once=1):
        idle = reaches(ann, invite(ann, bot), 1)
        anns, bos = invite(ann, bot), invite(bo, bot)
        settle(bo, bot)
        assert statuses(bo, [anns, bos]) == ["waiting", "waiting"]
        working.clock.advance(bot_state.IDLE + 1000)
        ann.offer_draw(idle)
        settle(bo, bot)
        assert statuses(bo, [anns, bos]) == ["waiting", "playing"]
        ann.act(ann.get_match(idle), "c3")
        reaches(ann, idle, 3)


def test_a_bot_that_starts_among_idle_matches_queues(working, connect):
    ann, bot = connect(), connect(bot=True)
    start("yote", ann, bot)
    working.clock.advance(bot_state.IDLE + 1000)
    with running(bot, at_once=1, queue=[{"game": "yote"}]):
        assert eventually(bot.list_tickets)


def test_invitations_are_filtered_by_clock_and_rating(connect):
    ann, bot = (connect(name=name, password="a long secret") for name in ("Ann", "Robot"))
    clocks = [{"initial": 1}, {"initial": 1, "increment": 2}, {"initial": 600}, DAYS, None]
    views = [
        invite(ann, bot, clock=clock, rated=rated) for clock in clocks for rated in (True, False)[not clock :]
    ]

    def accepted(**terms):
        return "".join(str(int(InvitationFilter(**terms)(bot.get_match(view)))) for view in views)

    assert accepted() == "001111111"
    assert accepted(rated=True) == "001010100"
    assert accepted(rated=False, min_seconds=0, max_seconds=600) == "010101000"
    assert accepted(games=["yinsh"]) == "000000000"


def test_the_earliest_deadline_is_served_first(connect):
    ann, bot, asked = connect(), connect(bot=True), []
    clocks = [None, DAYS, {"initial": 25}, {"days": 1}, {"initial": 15}]
    views = [start("yote", bot, ann, clock=clock) for clock in clocks]
    eventually(lambda: len(list(bot.list_player_matches(bot.id, status="active"))) == len(views))
    with running(bot, lambda view: asked.append(view.id) or first_action(view)):
        eventually(lambda: len(asked) == len(views))
    assert asked == [views[number].id for number in (4, 2, 3, 1, 0)]


def test_a_turn_that_waited_is_shown_a_fresh_view_and_one_that_passed_is_dropped(working, connect):
    ann, bot, asked, go_on = connect(), connect(bot=True), [], threading.Event()
    views = [start("yote", bot, ann, clock={"days": days}) for days in (1, 2, 3)]

    def choose(view):
        asked.append(view)
        go_on.wait(60)
        return "c3"

    with running(bot, choose):
        eventually(lambda: asked)
        working.clock.advance(50_000)
        ann.resign(views[1])
        head = ann.offer_draw(views[2]).head
        eventually(lambda: bot.head(views[2]) == head)
        settle(ann, bot)
        go_on.set()
        reaches(ann, views[2], 1)
    assert [view.id for view in asked] == [views[0].id, views[2].id] and asked[1].draw_offer == 1
    assert asked[1].clocks.remaining[0] <= views[2].clocks.remaining[0] - 50_000


def test_an_action_is_sent_before_the_deadline_though_the_function_hangs(working, connect, caplog):
    ann, bot, asked, go_on = connect(), connect(bot=True), threading.Event(), threading.Event()
    views = [start("yote", bot, ann, clock={"initial": 600}) for _ in range(2)]
    with running(bot, lambda view: asked.set() or go_on.wait(60)):
        asked.wait(60)
        working.clock.advance(29_000)  # A first move is due in 30 seconds.
        settle(ann, bot)
        assert [reaches(ann, view, 1).status for view in views] == ["playing"] * 2
    go_on.set()
    assert caplog.text.count("has not chosen in time") == 2


def test_a_slow_match_gives_way_to_one_that_is_short_of_time_but_not_for_ever(working, connect):
    ann, bot, asked = connect(), connect(bot=True), []
    fast, slow = start("yote", bot, ann, clock={"initial": 300}), start("yote", bot, ann, clock=DAYS)

    def choose(view):
        asked.append(view.id)
        if len(asked) == 1:
            working.clock.advance(12_000)
            settle(ann, bot)
        return first_action(view)

    with running(bot, choose):
        seen = reaches(ann, fast, 1)
        ann.act(seen, seen.legal_actions[0])
        reaches(ann, fast, 3)
        assert asked == [fast.id] * 2
        working.clock.advance(thinking.MAX_WAIT)
        settle(ann, bot)
        reaches(ann, slow, 1)


def test_a_silent_engine_is_given_up_on_within_half_of_the_time_left(connect):
    ann, bot = connect(), connect(bot=True)
    view = start("yote", bot, ann, clock={"initial": 2})
    silent = "while read -r word rest; do case $word in wye) echo wyeok ;; quit) exit ;; esac; done"
    engine = EngineBot(["sh", "-c", silent], 1, level=None, seconds=1)
    with engine, pytest.raises(BotFault, match="did not say bestaction within 1 s"):
        engine(view)
