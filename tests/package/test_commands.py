"""Every command explains itself, and answers a mistake with one line."""

import logging
import re
import shlex
import signal
import socket
import sys

import click
import pytest
from click.testing import CliRunner

from wye_cli.commands import bot
from wye_cli.main import main

FILES = {
    "junk": "hello",
    "empty": "",
    "fine.py": "def choose(view):\n    return view.legal_actions[0]",
    "unclosed.py": "def choose(view:",
    "needy.py": "\nimport no_such_module",
    "quits.py": "raise SystemExit(3)",
    "nameless.py": "x = 1",
    "greedy.py": "def choose(view, depth): ...",
}
MISTAKES = """
nope                                          | No such command
--nope                                        | No such option
up --port x                                   | not a whole number
up --port 99999                               | --port
up --port 0 --host é..b --data new            | --host
up --data junk                                | is a file
up --port 0 --data junk/x                     | Not a directory
WYE_PARTITIONS=x up --port 0                  | WYE_PARTITIONS
WYE_STORE_URL=nonsense up --port 0            | WYE_STORE_URL
WYE_STORE_URL=redis://{dead} audit            | WYE_STORE_URL
WYE_STORE_URL=redis://{dead}?bogus=1 audit    | bogus
serve nope                                    | No such command
serve worker --role x                         | --role
WYE_LOG_LEVEL=loud serve command              | WYE_LOG_LEVEL
player ban                                    | NAME_OR_ID
player ban Nobody --data {data}               | no player.*Nobody
player reset-password Nobody                  | no Wye data
verify missing                                | No such file
verify empty                                  | empty
verify junk                                   | not JSON
verify junk --head zz                         | 64 hexadecimal
verify junk --key junk                        | --key
import junk                                   | line 1
import junk --game chess                      | no game 'chess'
import junk --game yote --options x           | players=3
audit                                         | no Wye data
rebuild --data missing                        | no Wye data
backup junk                                   | not a backup
backup missing/x --data {data}                | cannot be written
restore junk                                  | wye backup
restore junk --match x --data {data}          | wye backup
set-aside x --data {data}                     | no match
keys                                          | --data
export out --since March                      | 2027-03-01
export missing/out --data {data}              | cannot be written
export out --player Nobody --data {data}      | no player
WYE_KEY_FILE=junk keys                        | damaged
rule nope x --why y                           | RULING
rule add-time x --why y                       | --seat
rule void x --why y --data {data}             | no match
arena chess 1 2                               | no game 'chess'
arena yote 9 1                                | 1 to 8
arena yote 1 2 --seats 3                      | seats 2
arena yote missing.py 1                       | no Python file
arena yote needy.py 1                         | no_such_module.*needy.py, line 2
arena yote 1 2 -o multi_jump=3                | true or false
arena yote 1 1 --results junk                 | line 1
arena yote exec=./missing 1 -n 2 -j 1         | cannot start
engine extra                                  | extra argument
bench --url nonsense                          | not an address
bench --url http://127.0.0.1:x                | not an address
bench --url http://{dead}                     | cannot be reached
bot                                           | --engine
bot fine.py --engine x                        | either
bot missing.py                                | no Python file
bot missing                                   | No module named 'missing'
bot unclosed.py                               | SyntaxError.*line 1
bot needy.py                                  | no_such_module.*needy.py, line 2
bot quits.py                                  | SystemExit
bot nameless.py                               | no function `choose`
bot greedy.py                                 | one argument
bot --engine ./junk                           | cannot start
bot --engine true                             | stopped before
bot --engine true --seconds nan               | --seconds
bot fine.py --url localhost                   | address is like
bot fine.py --url http://{dead}               | does not answer
bot fine.py --queue chess                     | no game 'chess'
bot fine.py --queue yote:modern               | default, classic
bot fine.py --queue yspahan:players=9         | 2, 3, 4
bot fine.py --queue yote --clock fast         | 300\\+3
bot fine.py --queue yote --clock 99d          | days
bot fine.py --queue yote --rated              | guest
bot fine.py --rated                           | --queue
bot fine.py --only rated                      | guest
bot fine.py --min-clock 1d --max-clock 600    | less time
bot fine.py --name Rook                       | WYE_PASSWORD
WYE_PASSWORD=short bot fine.py --name Rook    | password
WYE_TOKEN=wrong bot fine.py                   | token is unknown
WYE_TOKEN=é bot fine.py                       | ASCII
"""


def every_command(command=main, words=()):
    yield pytest.param(words, id=" ".join(("wye", *words)))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if not (inner := command.get_command(context, name)).hidden:
                yield from every_command(inner, (*words, name))


def one_line(result):
    assert isinstance(result.exception, SystemExit) and result.exit_code, repr(result.exception)
    [line] = result.output.splitlines()
    assert line.startswith("Error: ")
    return line


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A folder of files, and a way back from what commands do to their process."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(bot, "PATIENCE_SECONDS", 0)
    log = logging.getLogger("wye.bot")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(log, name, [] if name == "handlers" else getattr(log, name))
    for name in ("WYE_TOKEN", "WYE_PASSWORD", "WYE_STORE_URL", "WYE_KEY_FILE"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("words", list(every_command()))
def test_help_has_an_example_and_an_unknown_option_gets_one_line(words):
    called = " ".join(("wye", *words))
    result = CliRunner().invoke(main, [*words, "--help"], prog_name="wye")
    assert result.exit_code == 0 and re.search(rf"Examples?:\n.*{called}\b", result.output)
    assert f"`{called} --help`" in one_line(CliRunner().invoke(main, [*words, "--nope"], prog_name="wye"))


@pytest.mark.parametrize(
    ("typed", "cause"), [re.split(r" +\| ", line) for line in MISTAKES.strip().splitlines()]
)
@pytest.mark.usefixtures("scratch")
def test_a_mistake_gets_one_line_that_names_its_cause(up, typed, cause):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        words = [
            word.format(dead=f"127.0.0.1:{held.getsockname()[1]}", data=up.data)
            for word in shlex.split(typed)
        ]
        settings = dict([words.pop(0).split("=", 1)] if words[0].startswith("WYE_") else [])
        result = CliRunner().invoke(main, words, env={"WYE_URL": up.url, **settings}, prog_name="wye")
    assert re.search(cause, one_line(result))
