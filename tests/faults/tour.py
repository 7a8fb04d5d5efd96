"""A visit to every feature, for any shape of store."""

from tests.support.people import ME, ai, ok, play


def take_the_tour(site):
    """Gives the players and a rated match that they finished."""
    ann, bo = people = site.members(2)
    ok(ann.post("/v1/sessions", {"name": ann.name, "password": "a long secret"}))
    token = ok(ann.post("/v1/me/tokens", {"name": "a bot"}, headers={"Idempotency-Key": "one"}))
    assert len(ok(ann.get("/v1/me/tokens"))["tokens"]) == 3
    ok(ann.delete(f"/v1/me/tokens/{token['id']}"))
    ok(site.person().delete("/v1/me", {}))

    terms = {"game": "yinsh", "rated": True, "clock": {"initial": 600}}
    tickets = [ok(person.post("/v1/tickets", terms)) for person in people]
    site.pair()
    rated = {"id": ok(ann.get(f"/v1/tickets/{tickets[0]['id']}"))["match"]}
    play(rated, people, actions=16)
    bo.resign(rated)
    site.work()
    seat = ann.view(rated)["seats"][ann.view(rated)["you"]]
    assert seat["rating_change"] > 0
    assert ok(bo.get(f"/v1/players/{ann.id}"))["ratings"]
    ok(bo.get("/v1/leaderboards/yinsh"))
    assert rated["id"] in [one["id"] for one in ok(bo.get("/v1/matches", status="finished"))["matches"]]
    assert [one["id"] for one in ok(bo.get(f"/v1/players/{ann.id}/matches"))["matches"]] == [rated["id"]]
    with bo.follow(rated) as stream:
        assert [message["end"] for _, message in stream] == [True]
    record = ok(bo.get(f"/v1/matches/{rated['id']}/record"))
    assert ok(ann.post("/v1/imports", record))["imported"]

    lesson = play(ann.create("yspahan", ME, ai(), ai()), [ann], actions=4, between=site.work)
    site.work()
    ok(ann.command(lesson, "hint"))
    ok(ann.command(rated, "analysis"))
    site.sweep()
    assert ok(ann.get(f"/v1/matches/{lesson['id']}/hint"))["action"] in ann.view(lesson)["legal_actions"]
    assert ok(bo.get(f"/v1/matches/{rated['id']}/analysis"))["analysis"]["decisions"]

    evaluation = ok(ann.post("/v1/evaluations", {"match": rated["id"], "ply": 2}))
    site.work()
    assert ok(bo.get(f"/v1/evaluations/{evaluation['id']}"))["candidates"]
    puzzle = ok(ann.get("/v1/puzzles/next", game="yote"))["puzzle"]
    assert ok(ann.post(f"/v1/puzzles/{puzzle['id']}/attempts", {"give_up": True}))["standing"]["tried"] == 1

    terms = {"name": "Cup", "game": "yote", "format": "swiss", "clock": {"days": 1}}
    cup = f"/v1/tournaments/{ok(ann.post('/v1/tournaments', terms))['id']}"
    for person, command in ((ann, "join"), (bo, "join"), (ann, "start")):
        ok(person.post(f"{cup}/{command}"))
    site.organise()
    bo.resign({"id": ok(bo.get(cup))["you"]["match"]})
    site.organise()
    assert (
        ok(bo.get("/v1/tournaments", status="finished"))["tournaments"]
        and bo.get(f"{cup}/records").is_success
    )
    ok(ann.post("/v1/me/blocks", {"player": bo.id, "chat_only": True}))
    assert [ok(ann.command(rated, "chat", {"text": "Thanks"}))] == ok(
        bo.get(f"/v1/matches/{rated['id']}/chat")
    )["messages"]
    ok(ann.post("/v1/me/alerts", {"kinds": ["turn"]}))
    assert ok(ann.get("/v1/me/alerts"))["push_key"] and ok(bo.get("/v1/lobby"))["offers"] == []
    assert ok(bo.get("/v1/names", prefix=ann.name))["players"]
    moderator = site.staff()
    ok(bo.post("/v1/reports", {"player": ann.id, "match": rated["id"], "reason": "cheating"}))
    assert ok(moderator.get("/v1/admin/reports"))["reports"]
    if site.settings.archive_url:
        assert ok(moderator.get(f"/v1/admin/players/{ann.id}/evidence"))["player"]["judged"]
    ok(moderator.post("/v1/admin/invitations", {"why": "For Cy"}))
    assert site.stranger.get("/metrics").is_success
    return people, rated
