import pytest
import redis
from kombu.transport import redis as transport

from tests.support.people import ME, ai, ok, play, start
from tests.support.processes import StoreServer
from wye import ai as engine
from wye.core.settings import Settings
from wye.matches.service.ai_seats import AiSeats
from wye.matches.store.outbox import Outbox
from wye_worker.app import make_celery
from wye_worker.jobs import sender
from wye_worker.tasks import engines


def acted(person, view):
    return [event for event in person.events(view) if event["type"] == "acted"]


def test_a_table_of_ai_seats_plays_itself_out(site):
    ann = site.person()
    view = ann.create("yinsh", ai(), ai(), options={"blitz": True})
    site.work()
    assert ann.view(view)["status"] == "finished"


def test_a_task_that_comes_twice_or_late_changes_nothing(site):
    ann = site.person()
    view, delivered = ann.create("yote", ai(), ME), []
    while site.tasks or site.relay():
        delivered.append(site.tasks.popleft())
        site.run(*delivered[-1])
        site.run(*delivered[-1])
    assert len(acted(ann, view)) == 1
    last = play(view, [ann], actions=3, between=site.work)
    site.work()
    before = site.logs(), ann.view(last)
    for task in delivered:
        site.run(*task)
    assert (site.logs(), ann.view(last)) == before


@pytest.mark.parametrize("lost", ["project", "think"])
def test_the_sweeper_makes_up_for_a_lost_task(real_site, lost):
    ann = real_site.person()
    view = ann.create("yote", ai(), ME)
    while real_site.tasks or real_site.relay():
        task = real_site.tasks.popleft()
        if task[0] != lost:
            real_site.run(*task)
    assert not acted(ann, view)
    real_site.sweep()
    assert len(acted(ann, view)) == 1
    assert (
        real_site.writer.outbox.oldest() is None
        and real_site.writer.schedule.oldest_pending_ai_move() is None
    )


def test_a_crash_between_publishing_and_finishing_loses_nothing(real_site, monkeypatch):
    ann, bo = real_site.people(2)
    view = start("yote", ann, bo)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Outbox, "finish", lambda *_: 1 / 0)
        real_site.work()
    assert real_site.writer.outbox.oldest()
    real_site.sweep()
    assert real_site.writer.outbox.oldest() is None
    assert [match["id"] for match in ok(bo.get("/v1/matches"))["matches"]] == [view["id"]]


def test_a_move_arrives_although_the_ai_raises(site, monkeypatch):
    monkeypatch.setattr(engine, "choose", lambda *_: 1 / 0)
    ann = site.person()
    view = ann.create("yinsh", ai(8), ME)
    site.work()
    assert ann.view(view)["to_act"] == 1


def test_a_search_that_kills_its_process_is_not_tried_for_ever(site, monkeypatch):
    def die(*_):
        raise SystemExit

    monkeypatch.setattr(engine, "choose", die)
    ann = site.person()
    view = ann.create("yinsh", ai(8), ME)
    for _ in range(2):
        with pytest.raises(SystemExit):
            site.worker.services[AiSeats].play(view["id"], 0)
    site.worker.services[AiSeats].play(view["id"], 0)
    assert ann.view(view)["to_act"] == 1


def test_a_broken_log_does_not_hold_up_the_others(site):
    ann = site.person()
    broken, sound = ann.create("yote", ai(), ME), ann.create("yote", ai(), ME)
    site.store.xadd(site.writer.log_key(broken["id"]), {"h": b"", "e": b"junk"}, "3-0")
    site.work()
    assert ann.view(sound)["ply"] == 1
    assert ann.get(f"/v1/matches/{broken['id']}").json()["code"] == "broken_log"


def test_a_closed_kombu_channel_raises_what_celery_recovers_from():
    make_celery(Settings(store_url="redis://127.0.0.1:1"))
    channel = object.__new__(transport.Channel)
    channel.connection = None
    with pytest.raises(redis.ConnectionError):
        channel._connparams()


@pytest.mark.parametrize("answer", ["ack", "reject"])
def test_a_task_that_the_broker_never_heard_the_end_of_leaves_room_for_the_next(tmp_path, answer):
    """Such a worker would stay alive, and idle for ever."""
    with StoreServer(tmp_path) as broker:
        celery = make_celery(Settings(store_url=broker.url))
        sender(celery)(engines.think)
        channel = celery.connection().channel()
        channel.basic_qos(prefetch_count=1)
        task = channel.basic_get("think")
        assert not channel.qos.can_consume()
    with pytest.raises(redis.ConnectionError):
        getattr(task, answer)()
    assert channel.qos.can_consume()


def test_people_are_answered_before_the_ai_plays_itself(site):
    ann = site.person()
    exhibition, mine = ann.create("yote", ai(), ai()), ann.create("yote", ai(), ME)
    while site.relay():
        site.run(*site.tasks.pop() if site.tasks[-1][0] == "project" else site.tasks.popleft())
    site.run("think", [])
    assert (len(acted(ann, exhibition)), len(acted(ann, mine))) == (0, 1)
