import gzip
import io

from tests.support.people import eventually, ok, refused, start
from wye.chat.model import MAX_MESSAGES
from wye.core.clock import DAY
from wye.operations.backup import BackupService

LOBBY = "/v1/lobby/chat"
WHY = {"why": "A test"}


def room(match):
    return f"/v1/matches/{match['id']}/chat"


def say(person, path, text, **more):
    return person.post(path, {"text": text}, **more)


def heard(person, path, **more):
    return [one["text"] for one in ok(person.get(path, **more))["messages"]]


def is_stored(site, text):
    return any(
        text.encode() in one for key in site.store.keys("*:messages") for one in site.store.zrange(key, 0, -1)
    )


def test_players_and_spectators_are_apart_until_the_end_and_the_log_is_untouched(site):
    ann, bo, cy = site.members(3)
    match = start("yote", ann, bo)
    path, logs = room(match), site.logs()
    ok(say(ann, path, "Good luck"))
    advice = ok(say(cy, path, "Play c3"))
    assert (heard(bo, path), heard(site.stranger, path)) == (["Good luck"], ["Play c3"])
    for person, other in ((ann, "spectators"), (cy, "players")):
        assert refused(person.get(path, room=other)) == (403, "not_your_room")
    report = {"player": cy.id, "message": advice["id"], "reason": "other"}
    assert refused(ann.post("/v1/reports", report)) == (403, "not_your_room") and site.logs() == logs
    bo.resign(match)
    site.archive()
    assert (
        heard(ann, path, room="spectators") == ["Play c3"] and cy.get(path, room="players").status_code == 403
    )


def test_a_message_is_one_line_of_bounded_text_and_a_guest_has_only_phrases(site):
    (ann,), guest = site.members(1), site.person()
    assert ok(say(ann, LOBBY, " <b>a\r\n\u202eb</b> 🎲"))["text"] == "<b>a b</b> 🎲"
    assert [say(ann, LOBBY, text).status_code for text in ("", " \u200b", "a\0", "a" * 301, 1)] == [422] * 5
    assert refused(say(guest, LOBBY, "Buy rings")) == (403, "phrases_only")
    assert ok(say(guest, LOBBY, "good game"))["text"] == "Good game"
    assert refused(say(site.stranger, LOBBY, "Hello"))[0] == 401
    assert refused(say(ann, room({"id": "a" * 16}), "Hello"))[0] == 404


def test_a_room_keeps_only_its_latest_messages_for_a_time(site):
    (ann,) = site.members(1)
    for number in range(MAX_MESSAGES + 2):
        ok(say(ann, LOBBY, str(number)))
    assert heard(ann, LOBBY) == [str(number) for number in range(2, MAX_MESSAGES + 2)]
    site.clock.advance(DAY + 1000)
    assert heard(ann, LOBBY) == []
    ok(say(ann, LOBBY, "Again"))
    assert not is_stored(site, '"201"')


def test_the_rate_is_limited_and_a_retry_is_not_said_twice(make_site):
    (ann,) = make_site(rate_limits=True).members(1)
    first, again = (ok(say(ann, LOBBY, "Once", headers={"Idempotency-Key": "k"})) for _ in "ab")
    assert first == again and heard(ann, LOBBY) == ["Once"]
    assert [say(ann, LOBBY, "More").status_code for _ in range(20)] == [201] * 19 + [429]


def test_a_block_hides_both_ways_a_mute_one_way_and_a_ban_from_all(site):
    ann, bo, cy, di = people = site.members(4)
    for person, text in zip(people, "abcd", strict=True):
        ok(say(person, LOBBY, text))
    ok(ann.post("/v1/me/blocks", {"player": bo.id}))
    ok(ann.post("/v1/me/blocks", {"player": cy.id, "chat_only": True}))
    site.writer.accounts.set_banned(di.id, True)
    assert ["".join(heard(person, LOBBY)) for person in (ann, bo, cy)] == ["a", "bc", "abc"]


def test_a_report_keeps_a_copy_and_staff_delete_and_silence_in_the_log(site):
    (ann, bo), staff = site.members(2), site.staff()
    rude = ok(say(bo, LOBBY, "Something rude"))
    report = {"player": bo.id, "message": rude["id"], "reason": "abuse"}
    assert refused(ann.post("/v1/reports", report | {"player": staff.id}))[0] == 422
    ok(ann.post("/v1/reports", report))
    ok(staff.delete(f"/v1/admin/messages/{rude['id']}", WHY))
    ok(staff.post(f"/v1/admin/players/{bo.id}/silence", WHY | {"hours": 24}))
    assert heard(ann, LOBBY) == [] and refused(say(bo, LOBBY, "Hello")) == (403, "silenced")
    assert ok(staff.get("/v1/admin/reports"))["reports"][0]["message"]["text"] == "Something rude"
    log = staff.get("/v1/admin/log")
    assert [one["act"] for one in ok(log)["entries"]] == [
        "silence",
        "delete_message",
    ] and "rude" not in log.text
    site.clock.advance(DAY)
    ok(say(bo, LOBBY, "Sorry"))
    above = ok(say(site.staff("admin"), LOBBY, "Behave"))
    assert refused(staff.delete(f"/v1/admin/messages/{above['id']}", WHY)) == (403, "outranked")


def test_messages_are_in_no_backup_and_are_erased_with_their_author(real_site):
    site = real_site
    ann, bo = site.members(2)
    path = room(start("yote", ann, bo))
    ok(say(ann, path, "My secret")), ok(say(ann, LOBBY, "My secret")), ok(say(bo, path, "Mine stays"))
    ok(ann.post("/v1/me/blocks", {"player": bo.id, "chat_only": True}))
    site.worker.services[BackupService].save(file := io.BytesIO(), b"")
    saved = gzip.decompress(file.getvalue())
    assert is_stored(site, "My secret") and b"My secret" not in saved and b":blocks" in saved
    ok(ann.delete("/v1/me", {"password": "a long secret"}))
    assert not is_stored(site, "My secret") and heard(bo, path) == ["Mine stays"]


def test_a_stream_tells_of_chat_only_on_request_and_never_of_spectators(real_site):
    ann, bo, cy = real_site.members(3)
    match, other = start("yote", ann, bo), start("yinsh", ann, bo)
    real_site.work()
    with ann.stream("/v1/me/stream?chat=true") as asked, ann.stream("/v1/me/stream") as plain:
        assert next(asked)[1]["type"] == next(plain)[1]["type"] == "snapshot"
        eventually(lambda: real_site.store.pubsub_shardchannels(f"wye:player:{ann.id}"))
        ok(say(cy, room(other), "Psst")), ok(say(bo, room(match), "Hello"))
        assert next(asked)[1] == {"type": "chat", "match": match["id"]}
        ok(ann.act(match, "c3"))
        assert next(plain)[1]["type"] != "chat"


def test_an_operator_turns_chat_off(make_site):
    site = make_site(chat=False)
    ann, bo = site.people(2)
    for path in (LOBBY, room(start("yote", ann, bo))):
        assert refused(say(ann, path, "Hello")) == refused(ann.get(path)) == (403, "chat_off")
    assert ok(ann.get("/v1/server"))["chat"] is False
