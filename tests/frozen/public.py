"""Describes the public interface as plain data, and lists what a later description has broken."""

import dis
import importlib
import inspect
import re

import click
from prometheus_client.parser import text_string_to_metric_families

from tests.support.people import eventually, ok
from wye_cli.main import main

PACKAGES = ("wye.games", "wye.ai", "wye.client", "wye.envs")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")

# Describing. Parameters of every kind take one form: a name, `required`, a `schema` and perhaps a `position`.


def describe_commands(command=main, name="wye", parent=None):
    """The help text and parameters of a command and of each visible command under it."""
    context = command.make_context(name, [], parent, resilient_parsing=True, terminal_width=80)
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    parameters = {
        f"argument {place}": _click_parameter(param) for place, param in enumerate(arguments, 1)
    } | {
        flag: _click_parameter(param)
        for param in command.get_params(context)
        if isinstance(param, click.Option) and not param.hidden
        for flag in sorted(param.opts + param.secondary_opts)
    }
    found = {context.command_path: {"help": context.get_help().splitlines(), "parameters": parameters}}
    for child_name in command.list_commands(context) if isinstance(command, click.Group) else ():
        if not (child := command.get_command(context, child_name)).hidden:
            found |= describe_commands(child, child_name, context)
    return found


def _click_parameter(param):
    info = param.to_info_dict()
    kind, default = info["type"], info["default"]
    # A default that the help puts in words, such as "all cores", differs between machines.
    worded = callable(default) or "[default:" in (info.get("help") or "")
    schema = {
        "type": "flag"
        if info.get("is_flag")
        else {"Int": "integer", "Flo": "number"}.get(kind["param_type"][:3]),
        "default": None if worded else str(default),
        "enum": list(kind.get("choices", ())) or None,
        "exclusiveMinimum" if kind.get("min_open") else "minimum": kind.get("min"),
        "exclusiveMaximum" if kind.get("max_open") else "maximum": kind.get("max"),
        "maxItems": None if param.multiple or param.nargs < 0 else param.nargs,
    }
    return {"required": param.required, "schema": {key: v for key, v in schema.items() if v is not None}}


def describe_library():
    """Each name in `__all__` of the public packages, and each public member of those that are classes."""
    found = {}
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            found |= describe_object(f"{package.__name__}.{name}", getattr(package, name))
    return found


def describe_object(name, thing):
    if inspect.isfunction(thing):
        return {name: {"kind": "function", "parameters": _signature(thing)}}
    if not isinstance(thing, type):
        value = {"value": repr(thing)} if isinstance(thing, str | int | range) else {}
        return {name: {"kind": "value", **value}}
    owners = [
        base for base in thing.__mro__ if base.__module__.split(".")[0] == thing.__module__.split(".")[0]
    ]
    found = {
        name: {
            "kind": "class",
            "bases": [base.__name__ for base in thing.__mro__[1:] if issubclass(base, Exception)],
            "abstract": sorted(getattr(thing, "__abstractmethods__", ())),
            "parameters": _signature(thing),
        }
    }
    for member in sorted({member for owner in owners for member in _members(owner)}):
        if not member.startswith("_") or member in ("__enter__", "__exit__"):
            value = inspect.getattr_static(thing, member, None)
            if inspect.isfunction(value) or isinstance(value, classmethod | staticmethod):
                found[f"{name}.{member}"] = {
                    "kind": "method",
                    "parameters": _signature(getattr(thing, member)),
                }
            else:
                found[f"{name}.{member}"] = {"kind": "attribute"}
                if isinstance(value, property) and value.fset:
                    found[f"{name}.{member}.setter"] = {"kind": "setter"}
    return found


def _members(owner):
    yield from (*vars(owner), *inspect.get_annotations(owner))
    if inspect.isfunction(init := vars(owner).get("__init__")):
        yield from (step.argval for step in dis.get_instructions(init) if step.opname == "STORE_ATTR")


def _signature(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # An exception that keeps the built-in constructor has none.
        return {}
    found = {}
    for place, one in enumerate(parameters):
        unnamed = {one.POSITIONAL_ONLY: f"argument {place}", one.VAR_POSITIONAL: "*", one.VAR_KEYWORD: "**"}
        found[unnamed.get(one.kind, one.name)] = {
            "required": one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD),
            "schema": {} if one.default is one.empty else {"default": repr(one.default)},
            **({"position": place} if one.kind <= one.VAR_POSITIONAL else {}),
        }
    return found


def describe_metrics(server, wanted=None):
    """Each metric's type and labels, once those `wanted` (by default, all) have samples to show them."""
    ok(server.person().post("/v1/tickets", {"game": "yote", "ai_after": 0}))

    def sampled():
        families = list(text_string_to_metric_families(server.stranger.get("/metrics").text))
        return all(one.samples for one in families if wanted is None or one.name in wanted) and families

    return {
        one.name: {"kind": one.type, "labels": sorted({name for each in one.samples for name in each.labels})}
        for one in eventually(sampled, 90)
    }


# Comparing. Each function yields one line for each thing that worked with `old` and would not with `new`.


def broken_entries(old, new):
    """Compare two descriptions of the commands, of the library or of the metrics."""
    for name, was in old.items():
        if (now := new.get(name)) is None:
            yield f"{name}: removed"
            continue
        yield from (f"{name}: {key} changed" for key in ("kind", "value") if was.get(key) != now.get(key))
        for key in ("bases", "labels"):
            yield from (
                f"{name}: {lost} removed" for lost in was.get(key, ()) if lost not in now.get(key, ())
            )
        added = set(now.get("abstract", ())) - set(was.get("abstract", ()))
        yield from (f"{name}: subclasses must now define {method}" for method in sorted(added))
        yield from _broken_parameters(name, was.get("parameters", {}), now.get("parameters", {}))
        unlisted = _listed_options(was) - _listed_options(now)
        yield from (f"{name}: --help no longer lists {option}" for option in sorted(unlisted))


def _listed_options(entry):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", "\n".join(entry.get("help", ())), re.MULTILINE))


def _broken_parameters(where, old, new):
    for name, now in new.items():
        if now.get("required") and not old.get(name, {}).get("required"):
            yield f"{where} {name}: newly required"
    for name, was in old.items():
        if name not in new:
            yield f"{where} {name}: removed"
            continue
        if "position" in was and was["position"] != new[name].get("position"):
            yield f"{where} {name}: moved"
        yield from _broken_schema(f"{where} {name}", was["schema"], new[name]["schema"], sent=True)


def broken_routes(old, new):
    """Compare two OpenAPI documents."""
    new_paths = _inlined(new["paths"], new)
    for path, operations in _inlined(old["paths"], old).items():
        for method, was in operations.items():
            where, now = f"{method.upper()} {path}", new_paths.get(path, {}).get(method)
            yield from _broken_operation(where, was, now) if now else [f"{where}: removed"]


def _inlined(part, document, within=()):
    """`part` with each reference replaced by its schema, so that a schema's name does not matter."""
    if isinstance(part, list):
        return [_inlined(each, document, within) for each in part]
    if not isinstance(part, dict):
        return part
    inlined = {key: _inlined(value, document, within) for key, value in part.items() if key != "$ref"}
    if "$ref" in part and (name := part["$ref"].rpartition("/")[2]) not in within:
        return _inlined(document["components"]["schemas"][name], document, (*within, name)) | inlined
    return inlined


def _broken_operation(where, old, new):
    if old["operationId"] != new.get("operationId"):
        yield f"{where}: operationId changed"
    ways_in = new.get("security") or [{}]
    if {} not in ways_in and any(way not in ways_in for way in old.get("security") or [{}]):
        yield f"{where}: credentials newly required"
    parameters = ({f"{p['in']} {p['name']}": p for p in each.get("parameters", ())} for each in (old, new))
    yield from _broken_parameters(where, *parameters)
    was, now = old.get("requestBody", {}), new.get("requestBody", {})
    if now.get("required") and not was.get("required"):
        yield f"{where} body: newly required"
    yield from _broken_content(f"{where} body", was, now, sent=True)
    for status, was in old["responses"].items():
        if status in new["responses"]:
            yield from _broken_content(f"{where} {status}", was, new["responses"][status], sent=False)
        else:
            yield f"{where} {status}: removed"


def _broken_content(where, old, new, sent):
    for media, was in old.get("content", {}).items():
        if (now := new.get("content", {}).get(media)) is None:
            yield f"{where} {media}: removed"
            continue
        for key in ("schema", "x-item-schema"):
            yield from _broken_schema(where, was.get(key, {}), now.get(key, {}), sent)


def _broken_schema(where, old, new, sent):
    """`sent` is whether the caller writes the value. If not, the caller reads it and relies on its shape."""
    if "default" in old and old["default"] != new.get("default"):
        yield f"{where}: default changed"
    olds, news = _alternatives(old), _alternatives(new)
    if not sent and any("type" in one for one in olds):
        added = {one.get("type") for one in news} - {one.get("type") for one in olds}
        yield from (f"{where}: may now be {kind or 'anything'}" for kind in added)
    for was in olds:
        alike = [
            now
            for now in news
            if now.get("type") in (was.get("type"), None) or (not sent and "type" not in was)
        ]
        found = (list(_broken_alternative(where, was, now, sent)) for now in alike)
        yield from min(found, key=len, default=[f"{where}: type changed"])


def _alternatives(schema):
    """The schema as a list of schemas that each have at most one type."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [one for choice in choices for one in _alternatives(choice)]
    kinds = schema.get("type")
    return [schema | {"type": kind} for kind in kinds] if isinstance(kinds, list) else [schema]


def _broken_alternative(where, old, new, sent):
    for key in new.keys() & {*LOWER_BOUNDS, *UPPER_BOUNDS, "pattern", "format", "const", "enum"}:
        if key not in old:
            narrowed = sent
        elif key == "enum":
            narrowed = any(value not in new[key] for value in old[key])
        elif key in (*LOWER_BOUNDS, *UPPER_BOUNDS):
            narrowed = new[key] > old[key] if key in LOWER_BOUNDS else new[key] < old[key]
        else:
            narrowed = new[key] != old[key]
        if narrowed:
            yield f"{where}: {key} narrowed"
    if sent and new.get("additionalProperties") is False and old.get("additionalProperties") is not False:
        yield f"{where}: other fields newly refused"
    was, now = set(old.get("required", ())), set(new.get("required", ()))
    for name in sorted(now - was if sent else was - now):
        yield f"{where}.{name}: {'newly required' if sent else 'may now be absent'}"
    for name, field in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from _broken_schema(f"{where}.{name}", field, new["properties"][name], sent)
        else:
            yield f"{where}.{name}: removed"
    for key in ("items", "additionalProperties", "then"):
        if isinstance(old.get(key), dict):
            yield from _broken_schema(
                where, old[key], new[key] if isinstance(new.get(key), dict) else {}, sent
            )
    for part in old.get("allOf", ()):
        alike = (other for other in new.get("allOf", ()) if _case(other) == _case(part))
        found = (list(_broken_schema(where, part, other, sent)) for other in alike)
        yield from min(found, key=len, default=[f"{where}: the case {part.get('if')} removed"])


def _case(part):
    """The values for which a part applies. Asking that they be present changes nothing where they are."""
    return part.get("if", {}).get("properties")
