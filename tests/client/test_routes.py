"""The client covers the API, and keeps working as the API grows."""

import contextlib
import inspect
import json

import msgspec
import pytest
from marshmallow import Schema
from werkzeug.routing import Map, Rule

import wye.client
import wye_api
from tests.client.meddling import ME, OPEN, lose_first_replies, play, rewrite, start
from wye.client import Client, replies
from wye.records import verify
from wye_api.server import document as openapi_document

PASSWORD = "a long secret"
FOR_PROGRAMS = [
    endpoint
    for endpoint in wye_api.endpoints()
    if endpoint.path.startswith("/v1/") or endpoint.media[0] in ("application/json", "text/plain")
]
"""The rest are pages for a browser, and their files."""


def tour(site, ann, bo):
    """Uses every method of two clients that have no token yet."""
    assert ann.get_health().status == "ok" and ann.get_server().version == wye.__version__
    with pytest.raises(wye.client.Unreachable, match="worker"):
        ann.get_readiness()
    assert "wye_" in ann.get_metrics() and "/v1/matches" in ann.get_openapi()["paths"]
    assert "yote" in [game.name for game in ann.list_games() if game.has_lesson]
    assert ann.try_lesson("yote", 3, ann.get_lesson("yote", 3).accepted[0]).view.scores == [1, 0]

    me = ann.sign_up("Ann", PASSWORD)
    assert bo.sign_up().guest and bo.take_name("Bo", PASSWORD).name == "Bo" and bo.become_bot().bot
    assert bo.find_player("ANN").id == bo.get_player(me.id).id == ann.get_me().id
    assert bo.find_player("Nobody") is None
    assert [one.id for one in bo.complete_name("a")] == [me.id]
    issued = ann.create_token("laptop")
    assert [token.id for token in ann.list_tokens() if token.kind == "api"] == [issued.id]
    ann.revoke_token(issued.id)
    ann.change_password(PASSWORD, PASSWORD * 2)
    ann.sign_out()
    assert ann.token is None and ann.sign_in("Ann", PASSWORD * 2).id == me.id

    ticket = ann.create_ticket("yote", options={"preset": "classic"}, clock={"days": 3}, ai_after=60)
    assert (
        ann.list_tickets() == [ann.get_ticket(ticket)] == [next(ann.follow_me())] and ticket.clock.days == 3
    )
    assert ann.cancel_ticket(ticket).status == "cancelled"
    assert ann.leave(ann.create_match("yinsh", [ME, OPEN], private=True)).end_reason == "cancelled"

    view = play(start("yote", ann, bo, rated=True, clock={"initial": 600}), [ann, bo], 6)
    assert ann.offer_draw(view).draw_offer == 0 and bo.decline_draw(view).draw_offer is None
    assert bo.resign(view).winners == [0] and ann.get_match(view, ply=2).ply == 2
    assert ann.rematch(view).rematch_of == view.id
    site.work()
    [last] = ann.follow_match(view)
    assert list(last.events) == ann.list_events(view) and ann.head(view) == last.head
    assert [one.id for one in ann.list_matches(status="finished", game="yote")] == [view.id]
    assert [one.rematch_of for one in ann.list_player_matches(me.id, status="active")] == [view.id]
    assert [leader.name for leader in ann.get_leaderboard("yote")] == ["Ann", "Bo"]
    assert [change.match for change in ann.list_rating_changes(me.id, "yote")] == [view.id]

    assert json.loads(ann.get_record(view))["public_key"] == ann.list_keys()[0].public_key
    assert view.id in [json.loads(record)["match"] for record in ann.list_player_records(me.id)]
    assert ann.import_match(ann.get_record(view, format="text")).ply == 6
    assert (
        ann.import_match("c3 c4", game="yote", options={"multi_jump": False}).options["multi_jump"] is False
    )
    ann.delete_import(next(ann.list_imports()))
    assert len(list(ann.list_imports())) == 1
    site.archive(move=False)
    assert ann.get_stats(me.id, opponent=bo.get_me().id)["yote"] == replies.Totals(1, 1, 0, 0)
    assert [one.id for one in ann.list_player_matches(me.id, result="won", rated=True, since=0)] == [view.id]
    assert view.id in list(ann.list_player_records(me.id, format="csv", result="won"))[1]

    alone = ann.create_match("yote", [ME, {"kind": "ai", "level": 1}])
    short = play(start("yinsh", ann, bo, takebacks=True), [ann, bo], 2)
    assert ann.take_back(short).takeback_offer == 0 and bo.decline_takeback(short).takeback_offer is None
    assert bo.take_back(short).takeback_offer == 1 and ann.take_back(short).ply == 3
    ann.resign(short)
    assert ann.ask_hint(alone).status == ann.ask_analysis(short).status == "pending"
    site.sweep()
    assert ann.get_hint(alone).action in alone.legal_actions and ann.get_analysis(short).analysis.complete
    tournaments(site, ann, bo)
    social(site, ann, bo, short)
    study(site, ann, short)
    staff(site, ann, bo, short)
    bo.erase_me(PASSWORD)
    assert ann.find_player("Bo") is None
    return view


def study(site, ann, played):
    assert ann.show_position(actions=["a2"], match=played, ply=0).to_act == 1
    asked = ann.ask_evaluation("yote", ["c3"], action="c4")
    site.work()
    assert len(ann.get_evaluation(asked.id).candidates) == 3
    resumed = ann.create_match("yinsh", [ME, OPEN], start={"match": played.id, "ply": 1})
    assert ann.leave(resumed).from_position
    puzzle = ann.get_puzzle(next(ann.list_puzzles("yote")).id).puzzle
    assert ann.try_puzzle(puzzle.id, puzzle.solution[:1]).result == "right"
    assert ann.get_daily_puzzle("yinsh").goal == ann.get_next_puzzle("yinsh").goal


def social(site, ann, bo, played):
    other = bo.get_me().id
    assert [bo.say(played, "Well played")] == ann.get_chat(played)
    assert [bo.say_in_lobby("Anybody?")] == ann.get_lobby_chat()
    ann.block(other, chat_only=True)
    assert [one.player for one in ann.list_blocks()] == [other]
    ann.unblock(other)
    ann.create_ticket("yote", clock={"days": 1}, other_clocks=[{"days": 2}])
    match = bo.accept_offer(bo.get_lobby().offers[0].id).match
    assert ann.list_absences(match) == []
    with pytest.raises(wye.client.Refused, match="Nobody who has left"):
        ann.claim(match)
    ann.resign(match)
    ann.choose_alerts(kinds=["deadline"])
    ann.unsubscribe_browser("gone"), ann.forget_email()
    assert ann.get_alerts().kinds == ["deadline"]
    # This server has no mail and lists no such push service. tests/notifications has those that do.
    for refusal, method, *arguments in (
        ("push service", ann.subscribe_browser, "http://127.0.0.1/1", "", ""),
        ("no e-mail", ann.set_email, "ann@wye.test", PASSWORD),
        ("no e-mail", ann.ask_reset, "Ann"),
        ("no longer", ann.unsubscribe_email, "unknown"),
    ):
        with pytest.raises(wye.client.Refused, match=refusal):
            method(*arguments)
    with contextlib.suppress(wye.client.Refused):  # After a lost reply, a used link counts as success.
        ann.confirm_email("unknown")
    assert ann.set_preferences(invitations="accounts") == ann.get_preferences()


def staff(site, ann, bo, played):
    site.writer.accounts.set_role(me := ann.get_me(), "admin")
    other = bo.get_me().id
    ann.report(other, played, "abuse", "Rude")
    ann.close_report(next(ann.list_reports()).id, "It was a joke")
    ann.delete_message(ann.get_lobby_chat()[0].id, "A test")
    ann.silence(other, "A test", hours=1)
    assert [one.id for one in ann.find_members(among="staff")] == [me.id]
    assert ann.ban(other, "A test").banned and not ann.unban(other, "A test").banned
    assert ann.rename(other, "BO", "A test").name == "BO" and ann.appoint(other, "moderator", "A test").role
    assert ann.invite("For Cy").path.startswith("/#/join/")
    ann.revoke_invitation(ann.list_invitations()[0].id, "A test")
    assert bo.rule(ann.create_match("yote", [ME, OPEN]), "void", "A test").void
    ann.ask_evidence(other, until=1)
    assert ann.get_evidence(other)["rated"] == 1 and ann.void_matches(other, "A test", since=0).left == 1
    assert next(ann.list_acts()).act == "void" and ann.get_status()["archive_up"]
    assert bo.reset_password(ann.offer_reset(other, "A test").code, PASSWORD).id == other


def tournaments(site, ann, bo):
    cup = ann.create_tournament("Cup", "yote", "swiss", {"days": 1}, rounds=2, check_in=True)
    assert [one.id for one in (*bo.list_tournaments(status="waiting"), *ann.list_my_tournaments())] == [
        cup.id
    ] * 2
    assert bo.join_tournament(cup).you.rank == 1 and bo.leave_tournament(cup).you is None
    assert bo.join_tournament(cup).players == 1 and ann.open_check_in(cup).checking_in
    assert bo.check_in(cup).you.checked_in and ann.join_tournament(cup).you.checked_in
    assert ann.start_tournament(cup).status == "playing"
    site.organise()
    assert ann.pause_tournament(cup).paused and not ann.resume_tournament(cup).paused
    match = bo.get_match(bo.get_tournament(cup, top=0).you.match)
    assert ann.correct_result(cup, match, [1, 1], "Agreed").rounds[0].boards[0].seats[1].points == 0.5
    assert ann.remove_from_tournament(cup, bo.get_me().id).standings[1].status == "removed"
    assert ann.cancel_tournament(cup, "Rain").over and "Ann" in ann.get_tournament_results(cup)
    own, played = map(json.loads, ann.list_tournament_records(cup))
    assert (own["head"], played["match"]) == (json.loads(ann.get_tournament_record(cup))["head"], match.id)


@pytest.mark.parametrize("endpoint", FOR_PROGRAMS, ids=lambda endpoint: endpoint.name)
def test_each_route_has_a_method_that_takes_its_fields(endpoint):
    taken = inspect.signature(getattr(Client, endpoint.name)).parameters
    schemas = [schema for schema in (endpoint.body, endpoint.query) if isinstance(schema, Schema)]
    handled = {"cursor", "limit", *(("ply", "nonce") if endpoint.name == "act" else ())}
    handled |= {"chat"} if endpoint.name == "follow_me" else set()  # It yields only views and tickets.
    assert {field for schema in schemas for field in schema.fields} - handled <= taken.keys()


def test_the_methods_reach_every_route(site, connect):
    ann, bo = connect(sign_up=False), connect(sign_up=False)
    view = tour(site, ann, bo)
    table = Map([Rule(one.rule, methods=[one.method], endpoint=one.name) for one in FOR_PROGRAMS]).bind("")
    reached = {table.match(sent.url.path, sent.method)[0] for sent in ann.wire.requests + bo.wire.requests}
    assert reached == {endpoint.name for endpoint in FOR_PROGRAMS}
    assert verify.verify(json.loads(ann.get_record(view)), [], [ann.head(view)]).match.id == view.id


def test_every_command_survives_the_loss_of_its_reply_and_is_carried_out_once(site, connect):
    ann, bo = connect(sign_up=False), connect(sign_up=False)
    ann.wire.meddle, bo.wire.meddle = lose_first_replies(), lose_first_replies()
    view = tour(site, ann, bo)
    kinds = [event["type"] for event in ann.list_events(view)]
    assert kinds[3:] == [*["acted"] * 6, "draw_offered", "draw_declined", "forfeited", "ended"]
    assert len(list(site.worker.log.match_ids())) == 10


def test_fields_that_a_later_server_adds_are_skipped(site, connect):
    def grown(value):
        if isinstance(value, list):
            return [grown(item) for item in value]
        if not isinstance(value, dict):
            return value
        if isinstance(value.get("games"), dict):
            return {"games": {game: grown(totals) for game, totals in value["games"].items()}, "novelty": 2}
        is_event = "hash" in value
        data = ("options", "board", "presets", "endings", "compiled")
        inner = {name: part if is_event or name in data else grown(part) for name, part in value.items()}
        return inner | {"novelty": {"since": 2}}

    ann, bo = connect(sign_up=False), connect(sign_up=False)
    ann.wire.meddle = bo.wire.meddle = rewrite(grown)
    assert "novelty" in ann.list_events(tour(site, ann, bo))[0]


def test_values_and_messages_that_a_later_server_adds_are_passed_on_or_skipped(connect):
    ann = connect()
    view = ann.create_match("yote", [ME, OPEN])
    ann.wire.meddle = rewrite(lambda reply: reply | {"status": "adjourned", "game": "go"})
    assert ann.get_match(view).status == "adjourned"
    assert list(ann._news({"type": b'"chat"', "words": b'"hello"'}, {})) == []


def test_the_replies_have_the_fields_that_the_server_describes():
    described = openapi_document()["components"]["schemas"]
    renamed = {
        "Seat": "SeatView",
        "Clocks": "ClocksView",
        "View": "MatchMessage",
        "Tournament": "TournamentView",
        "Member": "Player",
        "Position": "PositionView",
        "Act": "LoggedAct",
    }
    kinds = [
        kind for kind in vars(replies).values() if inspect.isclass(kind) and issubclass(kind, replies.Reply)
    ]
    for kind in set(kinds) - {replies.Reply}:
        theirs = set(described[renamed.get(kind.__name__, kind.__name__)]["properties"]) - {"end"}
        assert {field.name for field in msgspec.structs.fields(kind)} == theirs, kind.__name__
    assert len(kinds) > 15


def test_a_list_is_read_page_by_page(site, connect):
    ann = connect()
    made = {ann.create_match("yote", [ME, OPEN]).id for _ in range(23)}
    site.work()
    assert sorted(view.id for view in ann.list_matches(status="waiting")) == sorted(made)
    assert "cursor" in ann.wire.requests[-1].url.params
