"""`wye bot` against a real server that is killed under it."""

import signal

from tests.support.people import ME, eventually, invite, ok
from tests.support.processes import Process, Up, environment
from wye_cli.supervisor import wye


def test_a_bot_carries_on_through_a_crash_of_the_server_and_its_own_restart(tmp_path):
    (tmp_path / "first.py").write_text("def choose(view):\n    return view.legal_actions[0]\n")

    def answered(views):
        """Ann acts in each match when she can, and the bot then gives her the turn again."""
        for view in views:
            mine = eventually(lambda view=view: (seen := ann.view(view))["legal_actions"] and seen, 90)
            ok(ann.act(mine, mine["legal_actions"][-1]))
        return [eventually(lambda view=view: ann.view(view)["legal_actions"], 90) for view in views]

    def tickets():
        return ok(robot.get("/v1/tickets"))["tickets"]

    with Up(tmp_path, ai_processes=1) as server:
        ann, robot = server.person(), server.person(bot=True)
        command = wye("bot", "first.py", "--queue", "yote", "--game", "yinsh", "--game", "yspahan")
        settings = environment(url=server.url, token=robot.token)
        with Process(command, tmp_path / "bot.log", env=settings, cwd=tmp_path) as bot:
            views = [ann.create(game, ME, invite(robot)) for game in ("yinsh", "yote", "yspahan")]
            answered(views)
            eventually(tickets)

            server.stop(signal.SIGKILL)
            eventually(lambda: "Trying again" in bot.log.read_text(), 90)
            server.start()
            views.append(ann.create("yote", invite(robot), ME))
            answered(views)
            ann.resign(views.pop(0))
            eventually(lambda: "won, 0 to 0" in bot.log.read_text())

            assert bot.stop() == 0 and "Traceback" not in bot.log.read_text()
            assert "head kept" not in bot.log.read_text(), "no history was broken"
            bot.start()
            answered(views)
            bo = server.person()
            ok(bo.post("/v1/tickets", {"game": "yote"}))
            eventually(lambda: bo.get("/v1/tickets") and f"playing {bo.name}" in bot.log.read_text(), 90)
