"""What each release made public is still there. `python -m tools.freeze_interface` adds a release."""

import json
from pathlib import Path

import click
import pytest

from tests.frozen import public
from tests.support.people import ok

INTERFACES = Path(__file__).with_name("interface")
each_release = pytest.mark.parametrize("release", sorted(path.name for path in INTERFACES.glob("[0-9]*")))


def frozen(part, release="0.1.0"):
    return json.loads((INTERFACES / release / f"{part}.json").read_text("utf-8"))


@each_release
def test_the_routes_are_kept(release, site):
    today = ok(site.stranger.get("/openapi.json"))
    assert list(public.broken_routes(frozen("openapi", release), today)) == []


@each_release
def test_the_commands_are_kept(release):
    assert list(public.broken_entries(frozen("commands", release), public.describe_commands())) == []


@each_release
def test_the_library_is_kept(release):
    assert list(public.broken_entries(frozen("library", release), public.describe_library())) == []


@each_release
def test_the_metrics_are_kept(release, up):
    old = frozen("metrics", release)
    assert list(public.broken_entries(old, public.describe_metrics(up, wanted=old))) == []


def agrees(broken, words):
    """Whether the lines report the break named by `words`, or nothing if that is None."""
    broken = list(broken)
    return any(words in line for line in broken) if words else not broken


LIST, CREATE = "paths|/v1/matches|get", "paths|/v1/matches|post"
SCHEMAS, GONE = "components|schemas", object()


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (LIST, GONE, "GET /v1/matches: removed"),
        (f"{LIST}|operationId", "other", "operationId changed"),
        (f"{LIST}|parameters", [], "query limit: removed"),
        (f"{LIST}|parameters|0|required", True, "newly required"),
        (f"{LIST}|security", [{"token": []}], "credentials newly required"),
        (f"{CREATE}|responses|201", GONE, "201: removed"),
        (f"{SCHEMAS}|View|properties|ply", GONE, ".ply: removed"),
        (f"{SCHEMAS}|View|properties|ply|type", "string", ".ply: type changed"),
        (f"{SCHEMAS}|View|properties|ply|type", ["integer", "null"], ".ply: may now be null"),
        (f"{SCHEMAS}|View|required", [], ".ply: may now be absent"),
        (f"{SCHEMAS}|YoteBoard|properties|hands", GONE, ".board.hands: removed"),
        (f"{SCHEMAS}|YoteOptions|required", ["jump_own"], ".jump_own: newly required"),
        (f"{SCHEMAS}|YoteOptions|properties|preset|enum", ["default"], "enum narrowed"),
        (f"{SCHEMAS}|YoteOptions|properties|no_progress_limit|maximum", 9, "maximum narrowed"),
        (f"{SCHEMAS}|YoteOptions|properties|no_progress_limit|minimum", 1, "minimum narrowed"),
        (f"{SCHEMAS}|YoteOptions|properties|no_progress_limit|default", 9, "default changed"),
        (f"{SCHEMAS}|YoteOptions|properties|no_progress_limit|minimum", -1, None),
        (f"{SCHEMAS}|YoteOptions|properties|preset|enum", ["default", "classic", "new"], None),
        (f"{SCHEMAS}|View|properties|new", {"type": "integer"}, None),
        (f"{LIST}|summary", "Other words.", None),
        ("paths|/v1/new", {"get": {}}, None),
    ],
)
def test_a_change_to_a_route_is_judged(path, value, words):
    part = changed = frozen("openapi")
    *steps, last = path.split("|")
    for step in steps:
        part = part[int(step) if isinstance(part, list) else step]
    if value is GONE:
        del part[last]
    else:
        part[last] = value
    assert agrees(public.broken_routes(frozen("openapi"), changed), words)


@pytest.mark.parametrize(
    ("method", "words"),
    [
        (None, "Thing.act: removed"),
        (lambda self, a: 0, "b: removed"),
        (lambda self, a, b: 0, "b: newly required"),
        (lambda self, a, b=2: 0, "b: default changed"),
        (lambda self, a, c=0, b=1: 0, "b: moved"),
        (lambda self, a, *, b=1: 0, "b: moved"),
        (lambda self, a, b=1, *, c: 0, "c: newly required"),
        (property(), "kind changed"),
        (lambda self, a=0, b=1, c=2: 0, None),
    ],
)
def test_a_change_to_a_method_is_judged(method, words):
    old, new = (
        public.describe_object("Thing", type("Thing", (), {"act": act} if act else {}))
        for act in (lambda self, a, b=1: 0, method)
    )
    assert agrees(public.broken_entries(old, new), words)


def command(*, flags=("-n", "--number"), arguments=("file",), hide=False, **changes):
    option = click.Option(flags, **{"type": click.IntRange(1, 9), "default": 3, **changes})
    child = click.Command("go", params=[option, *(click.Argument([name]) for name in arguments)], hidden=hide)
    return public.describe_commands(click.Group(commands=[child]))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"hide": True}, "wye go: removed"),
        ({"flags": ["--number"]}, "-n: removed"),
        ({"hidden": True}, "no longer lists --number"),
        ({"arguments": []}, "argument 1: removed"),
        ({"arguments": ["file", "more"]}, "argument 2: newly required"),
        ({"default": 4}, "default changed"),
        ({"type": click.IntRange(1, 8)}, "maximum narrowed"),
        ({"type": click.IntRange(0), "help": "Other words."}, None),
    ],
)
def test_a_change_to_a_command_is_judged(changes, words):
    assert agrees(public.broken_entries(command(), command(**changes)), words)


@pytest.mark.parametrize(
    ("part", "name", "changes", "words"),
    [
        ("metrics", "wye_request_seconds", {"labels": ["le", "route"]}, "status removed"),
        ("metrics", "wye_request_seconds", {"kind": "gauge"}, "kind changed"),
        ("library", "wye.games.Game", {"abstract": ["new"]}, "must now define new"),
        ("library", "wye.games.IllegalAction", {"bases": []}, "ValueError removed"),
    ],
)
def test_a_change_to_a_metric_or_a_class_is_judged(part, name, changes, words):
    changed = frozen(part)
    changed[name] |= changes
    assert agrees(public.broken_entries(frozen(part), changed), words)
