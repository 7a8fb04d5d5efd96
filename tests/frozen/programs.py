"""Runs the Python client, `wye bot` and `wye verify` from given sources against a server."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.people import eventually, ok
from tests.support.processes import environment

HERE = Path(__file__).parent
BOT = """
import random

def choose(view):
    return random.Random(view.ply).choice(view.legal_actions)
"""


class Programs:
    """`roots` are the folders that hold the packages. Files are read and written in `folder`."""

    def __init__(self, roots, server, folder):
        self.roots, self.server, self.folder = roots, server, folder

    def run(self, target, *arguments, status=0, **settings):
        command = [sys.executable, "-P", HERE / "launch.py", "imported.txt", target, *arguments]
        env = environment(url=self.server.url, **settings)
        env["PYTHONPATH"] = os.pathsep.join(map(str, self.roots))
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, timeout=200)
        output = done.stdout + done.stderr
        assert status in (None, done.returncode) and "Traceback" not in output, output
        return output

    def wye(self, *arguments, **more):
        return self.run("wye", *arguments, **more)

    def tour(self):
        self.run(HERE / "client_tour.py")

    def bot(self):
        """Have the bot play one match against the server's AI, and save its record as bot.json."""
        (self.folder / "bot.py").write_text(BOT)
        player = self.server.person(bot=True)
        queue = ("--queue", "yinsh:blitz=true", "--ai-after", "0", "--matches", "1")
        output = self.wye("bot", "bot.py", *queue, token=player.token)
        path = f"/v1/players/{player.id}/matches"
        (match,) = eventually(lambda: [one for one in ok(player.get(path))["matches"] if one["end_reason"]])
        (self.folder / "bot.json").write_bytes(player.get(f"/v1/matches/{match['id']}/record").content)
        return match, output

    def verify(self, name, status=0):
        """Verify a saved record with the server's key, and with the head that the client kept, if it did."""
        head = self.folder / f"{name}.head"
        heads = ("--head", head.read_text()) if head.exists() else ()
        return self.wye("verify", f"{name}.json", "--key", "key", *heads, status=status)

    def imported(self):
        """The source files that the runs so far have needed."""
        return sorted(set(map(Path, (self.folder / "imported.txt").read_text().splitlines())))
