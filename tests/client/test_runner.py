"""A bot among other players, with the services in this process."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.client.meddling import ME, cut_streams, lose_first_replies, start, take_back
from tests.support.people import eventually
from wye import ai
from wye.client import Refused, run_bot, sample_state
from wye.client.engines import EngineBot
from wye.matches.model import events as ev
from wye.matches.model import rulings

pytestmark = pytest.mark.usefixtures("working")


def first_action(view):
    return view.legal_actions.pop(0)


@contextlib.contextmanager
def running(client, choose=first_action, **more):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        bot = pool.submit(run_bot, client, choose, stop=stop, **more)
        try:
            yield bot
        finally:
            stop.set()
        bot.result()


def invite(host, bot, game="yote", **terms):
    """The bot is to act first."""
    return host.create_match(game, [{"kind": "invite", "player": bot.id}, ME], **terms)


def reaches(client, view, ply):
    return eventually(lambda: (seen := client.get_match(view)).ply >= ply and seen, 60)


def test_invitations_are_accepted_while_there_is_room_or_declined(connect):
    ann, bot, ended = connect(), connect(bot=True), []
    with running(bot, accept=lambda view: view.game == "yote", at_once=2, on_end=ended.append):
        playing = [reaches(ann, invite(ann, bot), 1) for _ in range(2)]
        waiting, unwanted = invite(ann, bot), invite(ann, bot, "yinsh")
        eventually(lambda: ann.get_match(unwanted).end_reason == "declined")
        assert ann.get_match(waiting).status == "waiting"
        ann.resign(playing[0])
        assert reaches(ann, waiting, 1).status == "playing"
        assert [(view.id, view.winners) for view in eventually(lambda: ended)] == [(playing[0].id, [0])]


def test_two_bots_queue_and_play_their_number_of_matches_over_a_bad_network(connect):
    def choose(view):
        return ai.choose(sample_state(view), level=1)

    bots, ended = [connect(bot=True), connect(bot=True)], ([], [])
    bots[0].wire.meddle, bots[1].wire.meddle = lose_first_replies(), cut_streams(after_frames=7)
    terms = {"queue": [{"game": "yinsh", "options": {"blitz": True}}], "matches": 2}
    with (
        running(bots[0], choose, on_end=ended[0].append, **terms) as one,
        running(bots[1], choose, on_end=ended[1].append, **terms) as other,
    ):
        eventually(lambda: one.done() and other.done(), 200)
    assert {view.head for view in ended[0]} == {view.head for view in ended[1]}
    assert [view.end_reason in ("rings", "markers") for view in ended[0]] == [True, True]
    assert bots[0].list_tickets() == []


def test_the_tickets_are_held_while_there_is_room_and_cancelled_at_the_end(connect):
    ann, bot = connect(), connect(bot=True)
    bot.create_ticket("yspahan")  # As an earlier run that was killed leaves it.
    with running(bot, queue=[{"game": "yote"}, {"game": "yinsh"}], at_once=1):
        eventually(lambda: sorted(ticket.game for ticket in bot.list_tickets()) == ["yinsh", "yote"])
        view = reaches(ann, invite(ann, bot), 1)
        assert bot.list_tickets() == []
        ann.resign(view)
        eventually(lambda: len(bot.list_tickets()) == 2)
    eventually(lambda: bot.list_tickets() == [])


def test_with_threads_a_slow_turn_holds_up_no_other_match(connect):
    ann, bot, together = connect(), connect(bot=True), threading.Barrier(3, timeout=60)

    def choose(view):
        together.wait()
        return "c3"

    views = [start("yote", bot, ann) for _ in range(3)]
    with running(bot, choose, threads=3):
        assert [ann.list_events(reaches(ann, view, 1))[-1]["action"] for view in views] == ["c3"] * 3
    assert not together.broken


@pytest.mark.parametrize(
    ("choose", "words"), [(lambda view: 1 / 0, "ZeroDivisionError"), (lambda view: None, "chose None")]
)
def test_a_function_that_fails_is_covered_for_twice_and_then_resigns(connect, caplog, choose, words):
    ann, bot = connect(), connect(bot=True)
    view = start("yote", bot, ann)
    with running(bot, choose):
        for ply in (1, 3):
            seen = reaches(ann, view, ply)
            ann.act(seen, seen.legal_actions[0])
        eventually(lambda: ann.get_match(view).end_reason == "resignation")
    assert words in caplog.text and caplog.text.count("a random action is played") == 2


def test_a_match_that_is_paused_during_a_turn_goes_on_when_resumed(working, connect):
    ann, bot, asked = connect(), connect(bot=True), []
    view = start("yote", bot, ann)

    def rule(ruling):
        ruled = ev.Ruled(ruling, "operator", "A test")
        working.writer.executor.intervene(view.id, lambda match: rulings.rule(match, ruled))

    def choose(seen):
        asked.append(seen.version)
        if len(asked) == 1:
            rule("pause")
        return "c3"

    with running(bot, choose):
        eventually(lambda: any(sent.url.path.endswith("actions") for sent in bot.wire.requests))
        rule("resume")
        assert reaches(ann, view, 1).to_act == 1


def test_a_move_that_the_server_lost_is_reported_and_played_again(working, connect, caplog):
    ann, bot = connect(), connect(bot=True)
    view = start("yote", bot, ann)
    with running(bot):
        head = reaches(ann, view, 1).head
        eventually(
            lambda: bot.head(view) == head and not working.tasks and not working.writer.outbox.oldest()
        )
        take_back(working, view, 1)
        assert reaches(connect(), view, 1).head != head
    assert head in caplog.text


def test_an_outage_beyond_the_clients_patience_is_outlasted(working, connect, caplog):
    def down(request, onward):
        raise httpx.ConnectError("refused")

    ann, bot = connect(), connect(bot=True, patience=0)
    view, up = start("yote", bot, ann), bot.wire.meddle
    with running(bot):
        seen = reaches(ann, view, 1)
        bot.wire.meddle = down
        ann.act(seen, seen.legal_actions[0])
        working.reader.pubsub.close_all()
        eventually(lambda: "does not answer" in caplog.text)
        bot.wire.meddle = up
        assert reaches(ann, view, 3).to_act == 1


def test_what_cannot_pass_ends_the_run(connect):
    with pytest.raises(Refused, match="bad_options"):
        run_bot(connect(), first_action, queue=[{"game": "yote", "options": {"colour": 1}}])
    with pytest.raises(Refused, match="bad_token"):
        run_bot(connect("wye_wrong"), first_action)
    with pytest.raises(ValueError, match="queue is a list"):
        run_bot(connect(), first_action, queue=["yote"])


def test_an_engine_that_dies_is_started_again_and_a_low_clock_shortens_its_time(connect, tmp_path, caplog):
    (script := tmp_path / "engine.sh").write_text(
        """
        while read -r word rest; do
            case $word in
                wye) echo wyeok ;;
                legal) first=${rest%% *} ;;
                go) [ -e "$1" ] || { : > "$1"; exit; }; echo "$rest" > "$1"; echo "bestaction $first" ;;
            esac
        done
        """
    )
    ann, bot, told = connect(), connect(bot=True), tmp_path / "told"
    view = start("yote", bot, ann, clock={"initial": 600})
    with EngineBot(["sh", str(script), str(told)], 1, level=2, seconds=100) as engine, running(bot, engine):
        seen = reaches(ann, view, 1)
        ann.act(seen, seen.legal_actions[0])
        reaches(ann, view, 3)
    *limits, seconds = told.read_text().split()
    assert limits == ["seat", "0", "level", "2", "seconds"] and 0 < float(seconds) <= 600 / 30
    assert caplog.text.count("stopped before it said bestaction") == 1 and "Traceback" not in caplog.text
