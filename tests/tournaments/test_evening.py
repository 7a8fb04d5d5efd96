"""Organising and playing a tournament through the API."""

import csv
import io

import pytest

from tests.support.people import ok, play, refused
from tests.tournaments.cup import CLOCK, VOID, Cup, audit
from wye.players.service import AccountService

MINUTE = 60_000


def names(site, path, person=None):
    return [one["name"] for one in ok((person or site.stranger).get(path))["tournaments"]]


def test_a_swiss_runs_from_its_start_to_its_standings(real_site):
    cup = Cup(real_site, players=5, rounds=3, pause_seconds=20)
    assert (cup.view()["status"], cup.view()["rounds"]) == ("waiting", [])
    [first] = cup.start().view()["rounds"]
    assert (first["number"], len(first["matches"]), len(first["byes"])) == (1, 2, 1)
    match, people = cup.playing()[0]
    assert cup.view(people[1])["you"]["match"] == match["id"] and people[1].view(match)["you"] == 1
    assert people[1].view(match)["tournament"] == cup.id
    for number in (1, 2):
        cup.resign_all()
        assert (cup.view()["round"], bool(cup.view()["next_round_at"])) == (number, True)
        real_site.live(20_000)
        real_site.organise()
    last = cup.play_out().view()
    assert sum(row["points"] for row in last["standings"]) == 9 and last["standings"][0]["rank"] == 1
    assert len({one["byes"][0] for one in last["rounds"]}) == 3 and audit(real_site) == []


def test_a_round_robin_with_days_for_each_turn(site):
    cup = Cup(site, "round_robin", 3, game="yote", clock={"days": 2}, double=True).start()
    assert refused(cup.tell("join", by=site.person())) == (409, "entry_closed")
    site.clock.advance(24 * 60 * MINUTE)
    match, people = cup.playing()[0]
    assert play(match, people, 2)["status"] == "playing"
    view = cup.play_out().view()
    assert (
        len(view["rounds"]) == 6
        and [(row["rank"], row["points"]) for row in view["standings"]] == [(1, 4)] * 3
    )


def test_an_arena_pairs_until_its_time_is_up_and_then_waits_for_its_last_matches(site):
    cup = Cup(site, "arena", 4, minutes=1, pause_seconds=5).start()
    cup.resign_all()
    assert cup.playing() == []
    site.live(5000)
    site.organise()
    cup.open_each()
    site.live(MINUTE)
    site.organise()
    assert (cup.view()["status"], len(cup.playing())) == ("playing", 2)
    assert refused(cup.tell("join", by=site.person())) == (409, "entry_closed")
    assert sorted(cup.play_out().points().values()) == [0, 1, 1, 2]


def test_check_in_opens_before_a_set_start_and_whoever_misses_it_is_dropped(site):
    site.clock.stop()
    cup = Cup(site, players=3, check_in=True, starts_at=site.clock.now() + 40 * MINUTE)
    ann, bo, absent = cup.people.values()
    site.organise()
    assert refused(cup.tell("check-in", by=ann)) == (409, "no_check_in")
    site.clock.advance(10 * MINUTE + 1000)
    site.organise()
    assert ok(cup.tell("check-in", by=ann))["you"]["checked_in"]
    assert refused(cup.tell("start")) == (409, "too_few_players")
    assert refused(cup.tell("check-in", by=site.person())) == (403, "not_entered")
    ok(cup.tell("check-in", by=bo))
    assert cup.join(site.person())["you"]["checked_in"]
    site.clock.advance(30 * MINUTE)
    site.organise()
    assert cup.points().keys() == cup.people.keys() - {absent.id} and len(cup.playing()) == 1
    assert names(site, "/v1/me/tournaments", absent) == [] and cup.join(absent)["you"]["points"] == 0
    assert audit(site) == []


def test_a_set_start_with_too_few_players_cancels_the_tournament(site):
    cup = Cup(site, players=1, starts_at=site.clock.now())
    site.organise()
    assert "Too few" in cup.view()["cancel_detail"] and names(site, "/v1/tournaments") == []


def test_a_no_show_forfeits_and_two_withdraw_the_player(site):
    cup = Cup(site, players=2, rounds=5, first_move_seconds=5, pause_seconds=3).start()
    ann, absent = cup.people.values()
    for _ in range(2):
        [(match, people)] = cup.playing()
        play(match, [ann], int(people[0] is ann))
        site.live(4000)
        site.sweep()
        assert ann.view(match)["status"] == "playing"
        site.live(1500)
        site.sweep()
        view = ann.view(match)
        assert (view["status"], view["end_reason"], view["winners"]) == ("finished", "no_show", [view["you"]])
        site.organise()
        status = cup.view(absent)["you"]["status"]
        site.live(3000)
        site.organise()
    assert (status, cup.view()["status"], cup.points()[ann.id]) == ("no_shows", "finished", 2)
    for form in ("json", "text"):
        record = ann.get(f"/v1/matches/{match['id']}/record", format=form).content
        assert ok(ann.request("POST", "/v1/imports", content=record))["end_reason"] == "no_show"
    assert audit(site) == []


def test_at_a_table_of_four_the_others_play_on_without_a_no_show(site):
    cup = Cup(site, players=7, game="yspahan", rounds=1, first_move_seconds=5).start()
    (match, people), (small, three) = sorted(cup.playing(), key=lambda board: -len(board[1]))
    assert (len(people), three[0].view(small)["options"]["players"]) == (4, 3)
    for person in three[1:]:
        person.resign(small)
    absent = people.pop(people[0].view(match)["to_act"])
    site.live(6000)
    site.sweep()
    view = people[0].view(match)
    assert view["status"] == "playing" and view["ply"] > 1 and people[view["to_act"] - 1].view(match)["you"]
    for person in people[:0:-1]:
        person.resign(match)
    site.organise()
    points = cup.points()
    assert [points[one.id] for one in (*people, absent, *three)] == [1, 0.667, 0.333, 0, 1, 0, 0.5]


def test_an_outage_forfeits_nobody_and_pairs_nothing(site):
    cup = Cup(site, players=4, rounds=2, first_move_seconds=5, pause_seconds=2)
    site.live(0)
    cup.start()
    site.live(10_000, without="command")
    site.sweep()
    site.live(1000)
    site.sweep()
    site.organise()
    assert len(cup.playing()) == 2
    site.live(5000)
    cup.resign_all()
    site.live(10_000, without="query")
    site.organise()
    assert cup.view()["round"] == 1
    site.live(8000)
    site.organise()
    assert cup.view()["round"] == 2 and cup.events("credited") and audit(site) == []


def test_an_outage_does_not_use_up_check_in(site):
    site.clock.stop()
    site.live(0)
    cup = Cup(site, players=2, check_in=True, starts_at=site.clock.now() + 10_000)
    site.organise()
    site.live(20_000, without="command")
    site.organise()
    site.live(1000)
    site.organise()
    for person in cup.people.values():
        ok(cup.tell("check-in", by=person))
    site.live(15_000)
    site.organise()
    assert len(cup.playing()) == 1


def test_its_matches_have_no_hints_or_takebacks_and_cancel_their_players_tickets(site):
    cup = Cup(site, players=2)
    ticket = ok(
        (ann := next(iter(cup.people.values()))).post("/v1/tickets", {"game": "yote", "clock": CLOCK})
    )
    [(match, people)] = cup.start().playing()
    play(match, people, 2)
    assert refused(people[0].command(match, "hint")) == (403, "no_hints")
    assert refused(people[0].command(match, "takeback")) == (409, "no_takebacks")
    assert refused(people[0].command(match, "leave")) == (409, "not_waiting")
    assert ok(ann.get(f"/v1/tickets/{ticket['id']}"))["status"] == "cancelled"


def test_a_pause_holds_back_the_next_round_and_a_late_entry_plays_in_it(site):
    cup = Cup(site, players=3, rounds=2).start()
    assert ok(cup.tell("pause"))["paused"]
    cup.resign_all()
    cup.join(late := site.person())
    assert cup.view()["round"] == 1
    ok(cup.tell("resume"))
    site.organise()
    assert cup.view(late)["you"]["match"] and refused(cup.tell("join", by=site.person())) == (
        409,
        "entry_closed",
    )


def test_a_removed_player_is_ranked_last_and_cannot_come_back(site):
    cup = Cup(site, players=4, rounds=2).start()
    cheat = cup.playing()[0][1][0]
    ok(cup.host.delete(f"{cup.path}/players/{cheat.id}"))
    assert refused(cup.tell("join", by=cheat)) == (403, "removed")
    last = cup.play_out().view()["standings"][-1]
    assert (last["player"], last["points"], last["played"], last["status"]) == (cheat.id, 1, 1, "removed")
    assert refused(cup.host.delete(f"{cup.path}/players/{cup.host.id}")) == (404, "unknown_player")


def test_a_correction_stands_against_the_result_and_a_void_against_both(site):
    cup = Cup(site, players=2, rounds=1).start()
    [(match, (ann, bo))] = cup.playing()

    def correct(places, why="The clock was wrong"):
        return cup.tell("corrections", {"match": match["id"], "places": places, "why": why})

    assert {refused(one) for one in (correct([1]), correct([1, 3]), correct([1, 2], " "))} == {
        (422, "bad_request")
    }
    assert ok(correct([2, 2]))["rounds"][0]["boards"][0]["correction"] == "The clock was wrong"
    site.organise()
    assert cup.view()["status"] == "finished"
    bo.resign(match)
    site.organise()
    assert cup.points() == {ann.id: 0.5, bo.id: 0.5}
    site.writer.matches.rule(match["id"], VOID)
    site.organise()
    assert cup.points() == {ann.id: 0, bo.id: 0} and cup.view()["rounds"][0]["boards"][0]["status"] == "void"
    version = ok(correct([2, 1]))["version"]
    assert cup.points() == {ann.id: 0, bo.id: 1} and ok(correct([2, 1]))["version"] == version
    assert audit(site) == []


def test_cancelling_leaves_matches_to_be_played_and_counts_them_no_more(site):
    cup = Cup(site, players=2).start()
    [(match, (ann, bo))] = cup.playing()
    assert ok(cup.tell("cancel", {"why": "The hall is shut."}))["cancel_detail"].endswith("The hall is shut.")
    assert bo.resign(match)["winners"] == [0]
    site.organise()
    assert cup.points()[ann.id] == 0 and refused(cup.tell("start")) == (409, "tournament_over")
    assert audit(site) == []


def test_only_the_organiser_organises(site):
    cup = Cup(site, players=2)
    ann, bo = cup.people.values()
    tries = [cup.tell(one, by=ann) for one in ("start", "pause", "resume", "cancel", "open-check-in")]
    tries.append(cup.tell("corrections", {"match": cup.id, "places": [], "why": "Mine"}, by=ann))
    tries.append(ann.delete(f"{cup.path}/players/{bo.id}"))
    assert set(map(refused, tries)) == {(403, "not_organiser")}
    assert refused(cup.tell("join", by=site.stranger)) == (401, "no_token")
    assert refused(cup.tell("leave")) == (403, "not_entered")
    for unknown in ("a" * 16, "*", "due"):
        assert refused(ann.post(f"/v1/tournaments/{unknown}/join")) == (404, "unknown_tournament")


def test_a_tournament_can_be_for_people_for_bots_or_for_accounts(site):
    host, person, bot = site.members(1)[0], site.person(), site.person(bot=True)
    for terms, unwelcome in [
        ({"open_to": "people"}, bot),
        ({"open_to": "bots"}, person),
        ({"rated": True}, bot),
    ]:
        cup = Cup(site, players=0, host=host, **terms)
        assert refused(cup.tell("join", by=unwelcome)) == (403, "not_eligible")
        assert cup.view(unwelcome)["cannot_join"]
    cup = Cup(site, host=host, people=[host], open_to="people")
    ok(host.post("/v1/me/bot"))
    assert cup.points() == {}


def test_a_tournament_by_link_and_its_matches_are_in_no_public_list(site):
    hidden, open_one = (
        Cup(site, players=2, name="Hidden", private=True).start(),
        Cup(site, name="Open", players=0),
    )
    guests = Cup(site, name="A guest's", host=site.person(), players=0)
    [(match, (ann, _))] = hidden.playing()
    assert names(site, "/v1/tournaments") == names(site, "/v1/tournaments?status=waiting") == ["Open"]
    assert names(site, "/v1/tournaments?status=playing") == [] and guests.view()["private"]
    assert (
        names(site, "/v1/me/tournaments", ann) == names(site, "/v1/me/tournaments", hidden.host) == ["Hidden"]
    )
    for path in (
        "/v1/matches?status=playing",
        f"/v1/players/{ann.id}/matches",
        f"/v1/players/{ann.id}/records",
    ):
        text = open_one.host.get(path).text
        assert match["id"] not in text and hidden.id not in text


def test_lists_are_paged_newest_first(site):
    host = site.members(1)[0]
    for name in "ABC":
        Cup(site, host=host, players=0, name=name)
        site.clock.advance(5)
    page = ok(host.get("/v1/tournaments", limit=2))
    assert [one["name"] for one in page["tournaments"]] == ["C", "B"]
    assert names(site, f"/v1/tournaments?limit=2&cursor={page['next']}") == ["A"]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"name": "\u202eevil"}, "name"),
        ({"name": " - "}, "name"),
        ({"clock": None}, "clock"),
        ({"starts_at": 1_800_000_000}, "milliseconds"),
        ({"minutes": 5}, "minutes"),
        ({"double": True}, "double"),
        ({"rounds": 21}, "rounds"),
        ({"format": "arena", "clock": {"days": 1}}, "live clock"),
        ({"format": "round_robin", "game": "yspahan"}, "two seats"),
        ({"game": "go"}, "go"),
        ({"options": {"players": 4}}, "players"),
    ],
)
def test_terms_that_cannot_work_are_refused_with_the_cause(site, wrong, cause):
    terms = {"name": "Cup", "game": "yinsh", "format": "swiss", "clock": CLOCK}
    response = site.person().post("/v1/tournaments", terms | wrong)
    assert refused(response)[0] == 422 and cause in response.json()["detail"]


def test_terms_that_spell_out_their_defaults_are_read_back_with_the_same_hash(site):
    cup = Cup(site, players=0, open_to="anyone", double=False, rounds=None, rated=False)
    ok(cup.tell("cancel", {"why": ""}))
    assert audit(site) == []


def test_commands_can_be_repeated(site):
    host, terms = site.person(), {"name": "Cup", "game": "yote", "format": "swiss", "clock": CLOCK}
    first, again = (ok(host.post("/v1/tournaments", terms, headers={"Idempotency-Key": "k"})) for _ in "ab")
    assert first == again
    cup = Cup(site, players=3)
    ann = next(iter(cup.people.values()))
    for command, by in [
        ("leave", ann),
        ("join", ann),
        *((one, None) for one in ("start", "pause", "cancel")),
    ]:
        before = cup.view()["version"]
        assert [ok(cup.tell(command, by=by))["version"] for _ in "ab"] == [before + 1] * 2


def test_a_follower_gets_304_until_something_changes_and_can_ask_for_the_top_alone(site):
    cup = Cup(site, players=6, rounds=2).start()
    tag = {"If-None-Match": site.stranger.get(cup.path).headers["ETag"]}
    loser = cup.playing()[2][1][1]
    assert site.stranger.request("GET", cup.path, headers=tag).status_code == 304
    assert loser.request("GET", cup.path, headers=tag).status_code == 200
    cup.resign_all()
    assert site.stranger.request("GET", cup.path, headers=tag).status_code == 200
    view = cup.view(loser, top=0)
    assert (view["standings"], view["players"], view["you"]["rank"]) == ([], 6, 4)
    assert [len(one["matches"]) for one in view["rounds"]] == [1, 1]


def test_of_an_arena_a_follower_can_ask_for_the_latest_boards_alone(site):
    cup = Cup(site, "arena", 2).start()
    for _ in range(2):
        site.live(1000)
        cup.resign_all()
    assert [[one["number"] for one in cup.view(**query)["rounds"]] for query in ({}, {"recent": 2})] == [
        [1, 2, 3],
        [2, 3],
    ]


def test_results_download_as_csv_in_which_no_name_is_a_formula(site):
    people = [site.person(name=name, password="a long secret") for name in ("=1+1", 'Zoë; "Z";@A1')]
    cup = Cup(site, "round_robin", people=people).start().play_out()
    text = site.stranger.get(f"{cup.path}/results").content.decode("utf-8-sig")
    rows = [(r["rank"], r["name"], r["points"], r["opponents_1"]) for r in csv.DictReader(io.StringIO(text))]
    one, other = "'=1+1", 'Zoë; "Z";\'@A1'
    assert sorted(row[1::2] for row in rows) == [(one, other), (other, one)]
    assert [row[::2] for row in rows] == [("1", "1.0"), ("2", "0.0")]


def test_an_erased_or_banned_player_is_withdrawn_and_an_erased_name_is_gone(site):
    gone = site.person(name="Gone For Good", password="a long secret")
    waiting, paused = (
        Cup(site, host=gone, players=0),
        Cup(site, host=gone, people=[gone, *site.people(3)]).start(),
    )
    banned = list(paused.people)[1]
    ok(paused.tell("pause"))
    site.writer.services[AccountService].set_banned(banned, True)
    ok(gone.delete("/v1/me", {"password": "a long secret"}))
    site.clock.advance(3000)
    site.organise()
    view = paused.view()
    assert {row["player"] for row in view["standings"] if row["status"] == "account"} == {gone.id, banned}
    assert (view["paused"], waiting.view()["status"]) == (False, "cancelled")
    assert all(
        "Gone For" not in site.stranger.get(paused.path + end).text for end in ("", "/record", "/results")
    )
    assert list(site.worker.upkeep.rebuild()) == [] and site.store.keys(f"*tournaments*{gone.id}*") == []


def test_creating_tournaments_is_limited(make_site):
    site = make_site(rate_limits=True)
    host, terms = site.person(), {"name": "Cup", "game": "yote", "format": "swiss", "clock": CLOCK}
    replies = [host.post("/v1/tournaments", terms) for _ in range(61)]
    assert replies[59].status_code == 201 and refused(replies[60]) == (429, "rate_limited")
