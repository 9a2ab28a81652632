"""Compares what two readers found in a profile.

Both sides are brought to one form: each index is replaced by what it refers to, empty values are
dropped, and lists are sorted where their order means nothing.
"""
from __future__ import annotations

import json
import math
import reprlib
from typing import Any, Callable, NoReturn

Json = dict[str, Any]

# Lists under these keys keep their order. So does a list directly inside a list, and a tuple.
SEQUENCES = {"counters", "uniform_counters", "slots", "name_hashes", "context", "inlined_at",
             "stack", "addresses", "histogram", "dumps", "expressions", "files", "regions",
             "range", "parameters"}
# These are lists of value sites in a function of an instrumentation profile.
SITES = ("call_targets", "memory_sizes", "vtables")
SETS = {"flags", "binary_ids", "vtable_names", "symbols"}
# Maps are sorted by these keys first, so that the two sides pair up though other values differ.
IDENTIFYING = ("inlined_at", "name", "guid", "context", "hash", "index", "stack", "stack_id", "id")
SPARE_STEPS = 100_000


def parse(text: bytes) -> Json:
    """The content in a reader's output. Raises ValueError unless it is JSON with integers."""
    def refuse(number: str) -> NoReturn:
        raise ValueError(f"{number[:30]} is no integer of 64 bits")

    def name_or_map(pairs: Json) -> Any:
        is_name = list(pairs) == ["hex"]
        return bytes.fromhex(pairs["hex"]).decode(errors="surrogateescape") if is_name else pairs

    found: Json = json.loads(text.decode(), object_hook=name_or_map, parse_float=refuse,
                             parse_constant=refuse,
                             parse_int=lambda n: int(n) if len(n) <= 20 else refuse(n))
    content: Json = found.get("content", found)
    return content


def item(table: list[Any], index: Any) -> Any:
    if type(index) is not int or not 0 <= index < len(table):
        raise ValueError(f"{reprlib.repr(index)} is no index into a list of {len(table)}")
    return table[index]


def take_table(holder: Json, key: str) -> Callable[[Any], Any]:
    """Removes a table, and gives the function that looks up in it. Without it, values stand."""
    table = holder.pop(key, None)
    return (lambda index: item(table, index)) if table else (lambda value: value)


def each(holder: Json, key: str) -> list[Any]:
    return holder.get(key) or []


class Normaliser:
    """Brings one content to the common form. A family's method replaces its indexes in place."""

    def __init__(self, ignored: list[str], max_steps: float) -> None:
        self.ignored, self.max_steps, self.steps = ignored, max_steps, 0

    def normal_form(self, content: Json) -> Any:
        resolve = {"instr": self.instr, "sample": self.sample, "memprof": self.memprof,
                   "contextual": self.contextual, "probe": self.probe}.get(content["family"])
        if resolve:
            resolve(content)
        return self.tidy(content)

    def spend(self, value: Any) -> Any:
        """Counts a value that is made or visited, since a few indexes can stand for very many."""
        self.steps += 1 + (len(value) if isinstance(value, (list, str)) else 0)
        if self.steps > self.max_steps:
            raise ValueError("it describes far more than the file holds")
        return value

    def tidy(self, value: Any, is_unordered: bool = False) -> Any:
        if isinstance(self.spend(value), (list, tuple)):
            items = [self.tidy(inside) for inside in value]
            return sorted(items, key=rank) if is_unordered and isinstance(value, list) else items
        if not isinstance(value, dict):
            return value
        entries = {}
        for key in (*filter(value.__contains__, IDENTIFYING), *sorted(value.keys() - IDENTIFYING)):
            inside = key not in self.ignored and self.tidy(value[key], key not in SEQUENCES)
            if inside:
                entries[self.spend(key)] = sorted(set(inside)) if key in SETS else inside
        return entries

    def instr(self, content: Json) -> None:
        name = take_table(content, "names")
        for function in each(content, "functions"):
            function["name"] = name(function["name"])
            for kind in SITES:
                function[kind] = tuple(sorted(site) for site in each(function, kind))
        self.heap(content.get("memprof") or {})

    def sample(self, content: Json) -> None:
        name = take_table(content, "names")
        for function in each(content, "functions"):
            function["context"] = [[name(caller), *at] for caller, *at in each(function, "context")]
            for body in (function, *each(function, "inlinees")):
                body["name"] = name(body["name"])
                for kind in ("calls", "vtables"):
                    body[kind] = [[*row, name(target)] for *row, target in each(body, kind)]
            path: list[Any] = []
            for body in each(function, "inlinees"):
                depth = body.pop("depth")
                if not 1 <= depth <= len(path) + 1:
                    raise ValueError(f"an inlinee of depth {depth} follows one of {len(path)}")
                step = [body.pop("line", 0), body.pop("discriminator", 0), body["name"]]
                body["inlined_at"] = path = self.spend([*path[:depth - 1], step])

    def memprof(self, content: Json) -> None:
        self.heap(content.get("memprof") or {})
        fields = content.pop("fields", [])
        for dump in each(content, "dumps"):
            name_fields(each(dump, "allocs"), fields)

    def heap(self, heap: Json) -> None:
        frame, stacks = take_table(heap, "frames"), list[Any]()
        for leaf, callers in heap.pop("stacks", None) or []:
            rest = [] if callers is None else item(stacks, callers)
            stacks.append(self.spend([frame(leaf), *rest]))
        for record in each(heap, "records"):
            name_fields(each(record, "allocs"), each(heap, "fields"))
            for site in each(record, "allocs") + each(record, "calls"):
                if stacks and site.get("stack") is not None:
                    site["stack"] = self.spend(item(stacks, site["stack"]))
        access = heap.get("data_access") or {}
        string = take_table(access, "strings")
        access["cold_symbols"] = [string(symbol) for symbol in each(access, "cold_symbols")]
        for record in each(access, "records"):
            record["locations"] = [[string(file), line] for file, line in each(record, "locations")]
            if "symbol" in record:
                record["symbol"] = string(record["symbol"])

    def paths(self, contexts: list[Json], parent: str) -> list[Any]:
        """For each context, the call sites and GUIDs from its root. Removes the links."""
        paths: list[Any] = []
        for context in contexts:
            index = context.pop(parent, None)
            above = [] if index is None else item(paths, index)
            paths.append(self.spend([*above, [context.pop("call_site", 0), context["guid"]]]))
            context["context"] = paths[-1]
        return paths

    def contextual(self, content: Json) -> None:
        self.paths(each(content, "contexts"), "caller")

    def probe(self, content: Json) -> None:
        paths = self.paths(each(content, "contexts"), "inlined_in")
        for probe in each(content, "probes"):
            probe["context"] = self.spend(item(paths, probe["context"]))


def name_fields(allocs: list[Json], fields: list[str]) -> None:
    for alloc in allocs:
        if len(each(alloc, "info")) != len(fields):
            raise ValueError(f"an allocation lacks a value for each of {len(fields)} fields")
        alloc["info"] = dict(zip(fields, each(alloc, "info")))


def rank(value: Any) -> Any:
    """Orders any two tidy values."""
    if isinstance(value, dict):
        return 3, [(key, rank(inside)) for key, inside in value.items()]
    if isinstance(value, list):
        return 2, [rank(inside) for inside in value]
    return (1, value) if isinstance(value, str) else (0, value or 0)


def shown(value: Any) -> str:
    return "nothing" if value is None else reprlib.repr(value)


def label(index: int, value: Any) -> str:
    """A step into a list: the element's name or GUID if it has one, or else its place."""
    known = value.get("name", value.get("guid")) if isinstance(value, dict) else None
    return f"[{index if known is None else shown(known)}]"


def first_difference(expected: Any, found: Any, path: str = "") -> str | None:
    if isinstance(expected, dict) and isinstance(found, dict):
        steps = [(f"/{key}", expected.get(key), found.get(key)) for key in {**expected, **found}]
    elif isinstance(expected, list) and isinstance(found, list):
        if len(expected) != len(found):
            return f"{path}: expected {len(expected)} items, found {len(found)}"
        steps = [(label(index, ours), ours, theirs)
                 for index, (ours, theirs) in enumerate(zip(expected, found))]
    else:
        return None if expected == found else (
            f"{path}: expected {shown(expected)}, found {shown(found)}")
    differences = (first_difference(ours, theirs, path + step) for step, ours, theirs in steps)
    return next(filter(None, differences), None)


def difference(expected: bytes, printed: bytes, ignored: list[str]) -> str | None:
    """Where a reader's JSON first differs from the expected, or None if it does not."""
    normaliser = Normaliser(ignored, math.inf)
    ours = normaliser.normal_form(parse(expected))
    normaliser = Normaliser(ignored, 4 * normaliser.steps + SPARE_STEPS)
    try:
        return first_difference(ours, normaliser.normal_form(parse(printed)))
    except KeyError as error:
        return f"the JSON lacks the key {error}"
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        return f"the JSON is malformed: {error}"
