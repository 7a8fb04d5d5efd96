"""The AI's levels in the page: how strong each is, and which to try next."""

import pytest
from playwright.sync_api import expect

from tests.support.people import ok
from tests.web.harness import PHONE, WIDE
from tests.web.visitors import look
from wye.ai import ladder


def against_the_ai(person, level):
    return ok(
        person.post(
            "/v1/matches", {"game": "yote", "seats": [{"kind": "me"}, {"kind": "ai", "level": level}]}
        )
    )


def lose(person, level):
    view = against_the_ai(person, level)
    for _ in range(2):
        view = ok(person.act(view, next(action for action in view["legal_actions"] if len(action) == 2)))
        while view["to_act"] != 0:
            view = person.view(view, min_version=view["version"] + 1)
    person.resign(view)
    return view


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
def test_three_losses_suggest_the_level_below_and_the_dialog_gives_its_strength(visit, up, size):
    person = up.person()
    visitor, width = visit(person, size=size), size["viewport"]["width"]
    matches = [lose(person, 3) for _ in range(3)]
    for view in matches[0], matches[1], matches[1]:  # a second look at a match is not a third loss
        visitor.go()
        visitor.sit(view)
        expect(visitor.button("Rematch")).to_be_visible()
        expect(visitor.button("Play level 2")).to_have_count(0)
    page = visitor.sit(matches[2])
    expect(page.locator(".ending")).to_contain_text("Level 2 may be a closer match")
    look(page, f"ladder-suggestion-{width}")
    visitor.button("Play level 2").click()
    expect(page.locator(".ending")).to_have_count(0)
    assert [seat["level"] for seat in visitor.match["seats"]] == [None, 2]

    visitor.go()
    visitor.button("Play the AI: Yoté").click()
    score = round(100 * ladder.rungs("yote")[1].score)
    expect(page.get_by_role("group", name="AI level")).to_contain_text(f"scored {score}% in ")
    look(page, f"ladder-levels-{width}")


@pytest.mark.parametrize(
    ("level", "places", "offer"),
    [
        (2, [[1, 2]] * 3, "Play level 3"),
        (2, [[1, 2], [2, 1], [1, 2]], None),
        (8, [[1, 2]] * 3, None),
        (1, [[2, 1]] * 3, None),
        (4, [[2, 1, 3]] * 3, None),
        (4, [[3, 1, 2]] * 3, "Play level 3"),
    ],
)
def test_only_a_run_of_first_or_last_places_leads_to_another_level(visit, level, places, offer):
    views = [
        {
            "id": f"m{number}",
            "game": "yspahan",
            "status": "finished",
            "created_at": number,
            "you": 0,
            "seats": [{"level": level if seat else None} for seat in range(len(each))],
            "places": each,
            "winners": [each.index(1)],
        }
        for number, each in enumerate(places)
    ]
    script = """async (views) => {
      const main = document.querySelector("script[type=module]").src;
      const { suggestion } = await import(new URL("match/ladder.js", main));
      return views.map((view) => suggestion(view)?.button.textContent ?? null);
    }"""
    assert visit().go().evaluate(script, views) == [None, None, offer]
