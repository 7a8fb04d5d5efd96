"""What the library loads, and what it promises."""

import importlib
import json
import subprocess
import sys
import tomllib

import pytest

import wye
from tests.manual.pages import ROOT

LOAD = """
import json, sys
before = set(sys.modules)
import {module}, wye.games
for name in wye.games.names():
    wye.games.get(name).new()
print(json.dumps(sorted({{name.partition(".")[0] for name in set(sys.modules) - before}})))
"""


def loaded_by(module):
    command = [sys.executable, "-c", LOAD.format(module=module)]
    return set(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def test_the_rules_load_only_the_standard_library():
    assert loaded_by("wye.games") - sys.stdlib_module_names == {"wye"}


@pytest.mark.parametrize("module", ["wye.ai", "wye.client"])
def test_the_rest_of_the_library_loads_no_server(module):
    assert not loaded_by(module) & {"flask", "celery", "redis", "gevent", "numpy", "wye_http"}


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (
            "wye.client",
            "BrokenHistory Client ClientError InvitationFilter Refused Ticket Tournament Unreachable View"
            " run_bot sample_state",
        ),
        ("wye.envs", "Batch Step env"),
    ],
)
def test_a_name_is_made_public_on_purpose(module, names):
    assert importlib.import_module(module).__all__ == names.split()


def test_the_package_and_the_library_have_one_version():
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"] == wye.__version__
    )
