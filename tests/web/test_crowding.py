from playwright.sync_api import expect

from tests.support.people import ME, ai, invite, ok, start


def test_one_sender_fills_few_rows_and_an_exhibition_can_be_stopped(visit, up):
    ann, bo, pest = (up.person() for _ in range(3))
    running = start("yote", bo, ann)
    sent = [pest.create("yinsh", ME, invite(ann)) for _ in range(10)]
    visitor = visit(ann)
    page = visitor.go()
    expect(page.locator(".yours li")).to_have_count(4)
    assert running["id"] in page.locator(".yours li a").first.get_attribute("href")
    for view in sent:
        ok(pest.command(view, "leave"))
    expect(page.locator(".yours li")).to_have_count(1)

    exhibition = ann.create("yinsh", ai(8), ai(8))
    visitor.sit(exhibition)
    visitor.button("Stop the exhibition").click()
    expect(visitor.button("Stop the exhibition")).to_have_count(0)
    assert ann.view(exhibition)["status"] == "aborted"
