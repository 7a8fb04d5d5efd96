"""`wye bot` on a real server, among players who would keep it to themselves."""

from tests.support.people import ME, eventually, invite, ok
from tests.support.processes import Process, environment
from wye_cli.supervisor import wye

NOTING = """
def choose(view):
    print("asked", view.id, flush=True)
    return view.legal_actions[0]
"""


def test_it_shares_its_room_declines_what_it_is_told_to_and_serves_the_most_urgent_first(up, tmp_path):
    (tmp_path / "noting.py").write_text(NOTING)
    guest, ann, robot = up.person(), up.person(), up.person(bot=True)
    waiting = [guest.create("yote", invite(robot), ME, clock={"days": 3}) for _ in range(8)]
    waiting.append(ann.create("yote", invite(robot), ME, clock={"initial": 600}))
    for view in waiting:
        ok(robot.post(f"/v1/matches/{view['id']}/join"))
    command = wye("bot", "noting.py", "--max-clock", "3d")
    settings = environment(url=up.url, token=robot.token)
    with Process(command, tmp_path / "bot.log", env=settings, cwd=tmp_path) as bot:
        eventually(lambda: ann.view(waiting[-1])["ply"], 90)
        assert bot.log.read_text().split("asked ")[1].startswith(waiting[-1]["id"])
        for clock in ({"initial": 1}, None):
            unwanted = ann.create("yote", invite(robot), ME, **({"clock": clock} if clock else {}))
            eventually(lambda view=unwanted: ann.view(view)["end_reason"] == "declined")
        wanted = ann.create("yote", invite(robot), ME, clock={"initial": 600})
        eventually(lambda: ann.view(wanted)["ply"])
        assert bot.stop() == 0 and "Traceback" not in bot.log.read_text()
