"""Talking, muting, reporting and blocking in the browser."""

from playwright.sync_api import expect

from tests.support.people import ok, start
from tests.support.processes import run_wye
from tests.web.harness import PHONE
from tests.web.visitors import look, member


def test_a_member_and_a_guest_talk_at_the_table_and_a_spectator_apart(visit, up):
    ann, guest, cy = member(up, "Ann"), up.person(), member(up)
    match = start("yinsh", ann, guest, clock={"days": 1})
    desk, phone = visit(ann).sit(match), visit(guest, size=PHONE, color_scheme="dark").sit(match)
    watching = visit(cy).sit(match)
    for page, text in ((watching, "Play e5"), (desk, "<b>Have</b> a good one")):
        page.locator(".chat summary").click()
        page.get_by_label("Your message").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".messages")).to_contain_text(text)
    expect(phone.locator(".chat summary")).to_contain_text(f"{ann.name}: <b>Have</b> a good one")
    phone.locator(".chat summary").click()
    phone.get_by_role("button", name="Good luck").click()
    expect(desk.locator(".messages p")).to_contain_text(["a good one", "Good luck"])
    expect(desk.locator(".messages")).not_to_contain_text("Play e5")
    look(desk, "table-chat-wide"), look(phone, "table-chat-phone")


def test_a_message_is_reported_muted_and_deleted(visit, up):
    ann, bo, admin = member(up), member(up, "Rude"), member(up)
    assert run_wye("player", "promote", admin.name, "--data", up.data).returncode == 0
    ok(bo.post("/v1/lobby/chat", {"text": "Something <i>rude</i>"}))
    reader, staff = visit(ann, size=PHONE), visit(admin, color_scheme="dark")
    page = reader.go()
    reader.button(f"{bo.name}: options for this message").click()
    look(page, "message-phone")
    reader.button("Report").click()
    reader.button("Send the report").click()
    reader.button(f"{bo.name}: options for this message").click()
    reader.button("Mute").click()
    expect(page.locator(".messages")).not_to_contain_text("rude")
    reader.go(f"player/{bo.id}")
    reader.button("Block").click()
    reader.button("Block them").click()
    expect(reader.button("Unblock")).to_be_visible()
    reader.go("account")
    reader.choose("Who may invite you", "Nobody")
    expect(page.locator(".toasts")).to_contain_text("Saved.")
    expect(reader.button(f"Unblock {bo.name}")).to_be_visible()
    look(page, "privacy-phone")

    desk = staff.go("admin")
    expect(desk.locator("blockquote")).to_contain_text("Something <i>rude</i>")
    look(desk, "report-wide")
    for act, told in (("Delete the message", "It is deleted."), ("Silence", "They are silenced.")):
        staff.button(act).click()
        desk.get_by_label("Why", exact=True).fill("A test")
        desk.keyboard.press("Enter")
        expect(desk.locator(".toasts")).to_contain_text(told)
    assert "rude" not in bo.get("/v1/lobby/chat").text
    assert bo.post("/v1/lobby/chat", {"text": "Hello"}).status_code == 403
