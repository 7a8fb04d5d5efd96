import msgspec
import pytest

from tests.support.people import ok, play, refused, start
from wye.matches.log import BrokenLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model import play as rules
from wye.matches.model.match import walk
from wye.matches.store import codec


def test_of_two_appends_at_one_version_the_second_adds_nothing(real_site):
    log = real_site.writer.log
    match = log.load(start("yote", *real_site.people(2))["id"])
    first, second = (walk(match, rules.take_action(match, pit), match.at) for pit in ("a1", "b1"))
    assert log.append(first)
    before = real_site.logs(), real_site.relay()
    assert not log.append(second)
    assert (real_site.logs(), real_site.relay()) == (before[0], 0)


def test_a_version_that_a_failover_gave_to_another_event_is_noticed(real_site):
    ann, bo = real_site.people(2)
    view = start("yote", ann, bo)
    key = real_site.writer.log_key(view["id"])
    replica = real_site.store.dump(key)
    lost = ok(ann.act(view, "a1"))
    assert bo.view(view)["ply"] == 1
    real_site.store.restore(key, 0, replica, replace=True)
    real_site.worker.executor.command(view["id"], lambda match: rules.act(match, ann.id, 0, "b1"))
    assert "a1" in bo.view(view)["legal_actions"]
    assert refused(bo.act(lost, "b1")) == (422, "illegal_action")
    assert ok(bo.act(lost, "a1"))["ply"] == 2


def test_a_changed_entry_is_found_on_replay(real_site):
    people = real_site.people(2)
    view = play(start("yote", *people), people, actions=4)
    key = real_site.writer.log_key(view["id"])
    entries = real_site.store.xrange(key)
    real_site.store.delete(key)
    for entry_id, fields in entries[:2] + entries[3:]:
        real_site.store.xadd(key, fields, entry_id)
    with pytest.raises(BrokenLog, match="at event 4"):
        real_site.writer.log.history(view["id"])


def test_a_finished_yinsh_match_takes_10_kb_at_most(real_site):
    people, matches = real_site.people(2), 5
    for seed in range(matches):
        assert play(start("yinsh", *people), people, seed=seed)["status"] == "finished"
    real_site.work()
    store = real_site.store
    lasting = [key for key in store.scan_iter() if store.ttl(key) == -1]
    assert sum(store.memory_usage(key, samples=0) for key in lasting) / matches <= 10_000


@pytest.fixture(params=["site", "real_site"])
def logged(request):
    """Any `MatchLog`, with a match of four actions in it that another process wrote."""
    site = request.getfixturevalue(request.param)
    people = site.people(2)
    return site.worker.log, play(start("yote", *people), people, actions=4)


def test_every_way_of_reading_a_log_agrees(logged):
    log, view = logged
    match_id, steps = view["id"], log.history(view["id"])
    assert log.recall(match_id) is None and list(log.match_ids()) == [match_id] and log.exists(match_id)
    assert log.load(match_id).head == log.recall(match_id).head == steps[-1].after.head == view["head"]
    assert list(log.events(match_id)) == [step.event for step in steps]
    assert next(log.commands(match_id)) == (view["created_at"], [steps[0].event])
    assert log.ends_with(match_id, view["version"], view["head"])
    assert not log.ends_with(match_id, view["version"] - 1, steps[-2].after.head)


def test_an_unknown_match_is_refused_alone_and_skipped_among_others(logged):
    log, view = logged
    unknown = "a" * 16
    for read in (log.load, log.history, lambda one: list(log.events(one))):
        with pytest.raises(UnknownMatch):
            read(unknown)
    missing, (match, _) = log.catch_up_all([unknown, view["id"]])
    assert isinstance(missing, UnknownMatch) and match.head == view["head"]
    assert list(log.setups([unknown, view["id"]])) == [view["id"]] and not log.exists(unknown)


def test_a_request_is_appended_once(logged):
    log, view = logged
    for expected in (True, False):
        match = log.load(view["id"])
        steps = walk(match, rules.take_action(match, match.state.legal_actions()[0]), match.at)
        assert log.append(steps, "a request") is expected and log.carried_out(view["id"], "a request")


@pytest.mark.parametrize(
    ("event", "stored"),
    [
        (ev.Acted(0, 0, "c3"), [0, 0, "c3"]),
        (ev.Acted(0, 0, "c3", "n"), [0, 0, "c3", "n"]),
        (ev.Joined(0, "ann"), [0, "ann"]),
        (ev.Ruled("add_time", "a", "b", None, 0), ["add_time", "a", "b", None, 0]),
        (ev.Ruled("add_time", "a", "b", 0), ["add_time", "a", "b", 0]),
        (ev.Started(), []),
    ],
)
def test_fields_at_the_end_that_have_their_defaults_are_not_stored(event, stored):
    packed = codec.pack(7, [event])
    assert msgspec.msgpack.decode(packed)[1][1:] == stored and codec.unpack(packed) == (7, [event])
