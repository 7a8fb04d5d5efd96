"""How much the page downloads on the way to a board, when every list in the lobby is full."""

import random
from string import ascii_lowercase

import pytest
from playwright.sync_api import expect

from tests.support.people import eventually, ok, play, start
from tests.support.processes import Up
from tests.web.visitors import member, scroll_to_matches
from wye.chat.model import MAX_MESSAGES
from wye.lobby.hall import MAX_NAMED, MAX_OFFERS

GAMES = ("yspahan", "yinsh", "yote")


@pytest.fixture(scope="module")
def crowded(browser, tmp_path_factory):
    with Up(tmp_path_factory.mktemp("crowded"), ai_processes=1) as server:
        people, rng = [member(server) for _ in range(MAX_NAMED)], random.Random(0)
        for number, person in enumerate(people[:MAX_OFFERS]):
            # No two of these terms are the same, so nobody is paired.
            terms = {"game": GAMES[number % 3], "clock": {"days": 1 + number % 14}, "rated": number >= 42}
            ok(person.post("/v1/tickets", terms))
            person.create(terms["game"])
        for number in range(13):
            pair = people[-2 - number :][:2]
            match = play(start(GAMES[number % 3], *pair), pair, 30)
            if number < 5:
                pair[0].resign(match)
        words = ["".join(rng.choices(ascii_lowercase, k=rng.randint(2, 7))) for _ in range(300)]
        for _ in range(MAX_MESSAGES):
            ok(rng.choice(people).post("/v1/lobby/chat", {"text": " ".join(rng.sample(words, 6))}))
        yield server, people


def all_are_here(people):
    """A request makes one present for a while. The guests of earlier tests take a few of the places."""
    lobby = [ok(person.get("/v1/lobby")) for person in people][-1]
    assert len(lobby["offers"]) == MAX_OFFERS
    return len(lobby["online"]) >= MAX_NAMED - 5


@pytest.mark.parametrize("title", ["YINSH", "Yoté", "Yspahan"])
def test_two_clicks_and_under_150_kb_reach_a_board(visit, crowded, title):
    server, people = crowded
    eventually(lambda: all_are_here(people))
    visitor, replies = visit(server=server, pace=1), []
    # How often the lobby refreshes itself depends on how long one stays in it.
    visitor.context.add_init_script("setInterval = () => 0")
    visitor.context.on("response", lambda reply: replies.append(reply))
    expect(visitor.go().locator(".messages p")).to_have_count(MAX_MESSAGES)
    visitor.button(f"Play the AI: {title}").click()
    visitor.button("Start").click()
    visitor.page.locator(".b-yours").wait_for()
    assert all(reply.url.startswith(visitor.url) for reply in replies)
    bodies = sum(int(reply.headers.get("content-length", 0)) for reply in replies)
    headers = sum(len(f"{name}: {value}\r\n") for reply in replies for name, value in reply.headers.items())
    print(f"{title}: {len(replies)} requests, {bodies:,} bytes of bodies, {bodies + headers:,} with headers")
    assert 50_000 < bodies < 150_000 - headers


def test_other_peoples_matches_load_when_they_are_scrolled_into_sight(visit, crowded):
    visitor, asked = visit(server=crowded[0]), []
    visitor.context.on("request", lambda request: asked.append(request.url))
    page = visitor.go()
    expect(page.locator(".messages p")).to_have_count(MAX_MESSAGES)
    assert not [url for url in asked if "/v1/matches" in url]
    scroll_to_matches(page)
    expect(page.locator(".public .rows li")).to_have_count(30 + 8 + 5)
