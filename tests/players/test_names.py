"""Names that could mislead, and completing a name."""

# ruff: noqa: RUF001

import pytest

from tests.support.people import ok, refused
from wye.players.completion import NameCompletion
from wye.players.model import Player
from wye.players.store import RESERVATION_MS, PlayerStore, _name_key

PASSWORD = "a long secret"


def sign_up(site, name):
    return site.stranger.post("/v1/players", {"name": name, "password": PASSWORD})


def completed(site, prefix):
    return [one["name"] for one in ok(site.stranger.get("/v1/names", prefix=prefix))["players"]]


def test_a_name_cannot_pass_for_a_label(site):
    for name in ("AI level 8\u2065", "Al level 8", "A1 IeveI 3", "АІ level 8", "Former player", "0pen seat"):
        assert refused(sign_up(site, name)) == (422, "bad_name"), name


@pytest.mark.parametrize(
    ("first", "second"), [("Bruno", "Вrunо"), ("Вор", "Bop"), ("Zoë", "Ζοё"), ("Ian", "Іan")]
)
def test_a_name_cannot_pass_for_another_by_its_script(site, first, second):
    holder = site.person(name=first, password=PASSWORD)
    site.clock.advance(2 * RESERVATION_MS)
    assert refused(sign_up(site, second)) == (409, "name_taken")
    assert ok(site.stranger.get("/v1/players", name=second))["players"] == []
    ok(holder.delete("/v1/me", {"password": PASSWORD}))
    ok(sign_up(site, second))


def test_names_that_read_differently_do_not_clash(site):
    for name in ("Ian", "lan", "Zoe", "Zoë", "Борис", "ורד", "李明"):
        ok(sign_up(site, name))


def test_older_names_stand_and_are_indexed_once(site):
    for player in (Player("a" * 16, "Вор", False), Player("b" * 16, "Former player", False)):
        PlayerStore(site.writer.store).add(Player(player.id, player.name, False, created_at=1))
        site.store.set(_name_key(player.name), f"{player.id} 1")
    site.worker.services[NameCompletion].adopt_older_names()
    assert (completed(site, "во"), completed(site, "form")) == (["Вор"], ["Former player"])
    assert refused(sign_up(site, "Bop")) == (409, "name_taken")


def test_completion_follows_renaming_bans_and_erasure(site):
    bruno, brian, bruce = (site.person(name=name, password=PASSWORD) for name in ("Bruno", "Brian", "BRUCE"))
    assert (completed(site, "Bru"), completed(site, " "), completed(site, "gue")) == (
        ["BRUCE", "Bruno"],
        [],
        [],
    )
    ok(site.staff().post(f"/v1/admin/players/{bruce.id}/rename", {"name": "Cy", "why": "A test"}))
    site.writer.accounts.set_banned(brian.id, True)
    ok(bruno.delete("/v1/me", {"password": PASSWORD}))
    assert (completed(site, "br"), completed(site, "c")) == ([], ["Cy"])
    assert not [entry for entry in site.store.zrange("wye:{names}:index", 0, -1) if entry.startswith(b"bru")]


def test_sessions_can_be_told_apart(site):
    ann = site.person(name="Ann", password=PASSWORD)
    agent = {"User-Agent": "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/130.0 Safari/537.36"}
    ok(ann.post("/v1/sessions", {"name": "Ann", "password": PASSWORD}, headers=agent))
    listed = ok(ann.get("/v1/me/tokens"))
    named = {one["name"]: one["id"] == listed["current"] for one in listed["tokens"]}
    assert named == {"Python": True, "Chrome on Android": False}
