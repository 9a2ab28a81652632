"""CBOR dumps as the input of a conversion."""
from recipe import Case

VALUE = "dump.value"


class Stored(bytes):
    """CBOR that goes in as it is."""


def head(major, number):
    if number < 24:
        return bytes([major << 5 | number])
    return bytes([major << 5 | 27]) + number.to_bytes(8, "big")


def cbor(value):
    if isinstance(value, Stored):
        return value
    if value is None or isinstance(value, bool):
        return {False: b"\xf4", True: b"\xf5", None: b"\xf6"}[value]
    if isinstance(value, int):
        return head(0, value) if value >= 0 else head(1, -1 - value)
    if isinstance(value, bytes):
        return head(2, len(value)) + value
    if isinstance(value, str):
        return head(3, len(value)) + value.encode()
    if isinstance(value, list):
        return head(4, len(value)) + b"".join(map(cbor, value))
    return head(5, len(value)) + b"".join(cbor(key) + cbor(item) for key, item in value.items())


def dump(name, value, rule=None, says="", to="cbor"):
    return Case(name, cbor(value), rule, says=says, options={"convert": to})


def instr(**changes):
    function = {"name": 0, "hash": 7, "counters": [5], **changes}
    return {"family": "instr", "names": ["f"], "functions": [function]}


def heap(**changes):
    return {"family": "memprof", "memprof": {
        "frames": [[1, 2, 3, False]], "stacks": [[0, None]], "fields": ["AllocCount"],
        "records": [{"guid": 1, "allocs": [{"stack": 0, "info": [1]}]}], **changes}}


def data(record, strings=("s",)):
    return heap(data_access={"strings": list(strings), "records": [{"count": 1, **record}]})


def raw_heap(allocation=(), build_id=b"id", fields=("AllocCount",)):
    return {"family": "memprof", "fields": list(fields), "dumps": [{
        "segments": [{"start": 0x1000, "end": 0x2000, "offset": 0, "build_id": build_id}],
        "allocs": [{"stack_id": 1, "info": [1], **dict(allocation)}],
        "stacks": [{"id": 1, "addresses": [0x1002]}]}]}


def sample(flags=(), names=("f", "g"), **changes):
    function = {"name": 0, "total": 5, "lines": [[1, 0, 5]], **changes}
    return {"family": "sample", "flags": list(flags), "names": list(names), "functions": [function]}


def inlinee(depth, name=1):
    return {"depth": depth, "line": 1, "name": name, "total": 0}


def laid_out(content, **layout):
    return {"content": content, "layout": layout}


def unspellable(label, spelling, **changes):
    content = sample(names=("f", spelling), **changes)
    content["functions"].append({"name": 0, "total": 1})
    return dump(f"text-{label}", content, "convert.unrepresentable", "read as something else",
                "sample-text")


WHOLE = cbor({"schema": 1, "content": instr()})

CASES = [
    Case("is-no-profile", WHOLE, "file.cbor"),
    dump("whole", Stored(WHOLE), to="instr-raw"),
    dump("content-alone", instr(), to="instr-text"),
    dump("self-described", Stored(b"\xd9\xd9\xf7" + WHOLE)),
    dump("open-lengths", Stored(b"\xbf" + cbor("content")
                                + cbor(instr(counters=Stored(b"\x9f\x05\x06\xff"))) + b"\xff")),
    dump("heap", heap(), to="instr-indexed"),
    dump("samples", sample(inlinees=[inlinee(1), inlinee(2), inlinee(1, 0)]), to="sample-ext"),

    dump("cut", Stored(WHOLE[:-1]), "file.truncated"),
    dump("vast-list", instr(counters=Stored(head(4, 2**64 - 1))), "file.truncated"),
    dump("vast-map", instr(counters=Stored(head(5, 2**63))), "file.truncated"),
    dump("vast-string", instr(bitmap=Stored(head(2, 2**64 - 1))), "file.truncated"),
    dump("trailing", Stored(WHOLE + b"\0"), "file.trailing-bytes"),
    dump("reserved-head", instr(hash=Stored(b"\x1c")), "dump.syntax", "0x1c"),
    dump("stray-break", instr(hash=Stored(b"\xff")), "dump.syntax"),
    dump("tag", instr(hash=Stored(b"\xc2\x41\x07")), "dump.syntax"),
    dump("pieces", instr(bitmap=Stored(b"\x5f\x41\x07\xff")), "dump.syntax"),
    dump("deep", instr(hash=Stored(b"\x81" * 100000 + b"\0")), "dump.syntax"),
    dump("newer-schema", {"schema": 2, "novelty": 1}, "version.newer"),
    dump("misspelt-key", instr(bitmaps=b"\1"), "dump.unknown-key", '"bitmaps"'),
    dump("key-twice", Stored(b"\xa2" + 2 * (cbor("content") + cbor(instr()))), VALUE, "once"),
    dump("key-alone", Stored(b"\xbf" + cbor("content") + b"\xff"), VALUE, "after this key"),
    dump("no-content", {"schema": 1}, VALUE, 'lacks "content"'),
    dump("no-family", {"content": {"names": []}}, VALUE, '"family"'),
    dump("other-family", {"family": "gcov"}, VALUE, '"gcov"'),
    dump("probes", {"family": "probe"}, "convert.unsupported-target"),
    dump("layout-format", laid_out(instr(), format="sample-ext"), VALUE, "family"),
    dump("layout-version", laid_out(instr(), format="instr-raw", version=6), VALUE, "a version"),
    dump("layout-section", laid_out(instr(), memprof={"version": 5}), VALUE, "MemProf"),

    dump("negative", instr(hash=-1), VALUE, "negative"),
    dump("fraction", instr(hash=Stored(b"\xf9\x3c\x00")), VALUE, "fractional"),
    dump("null", instr(counters=None), VALUE, "null; expected a list"),
    dump("name-index", instr(name=1), VALUE, "is 1; expected an index below 1"),
    dump("no-counters", instr(counters=[]), VALUE, "at least one"),
    dump("wave-size", instr(wave_size=65536), VALUE, "at most 65535"),
    dump("short-pair", instr(memory_sizes=[[[1]]]), VALUE, "length is 2"),
    dump("crowded-site", instr(memory_sizes=[[[n, 1] for n in range(256)]]), VALUE, "255"),
    dump("empty-name", {**instr(), "names": [""]}, VALUE, "one byte"),
    dump("unknown-flag", {**instr(), "flags": ["memprof"]}, VALUE, "a flag"),
    dump("trace-count", {**instr(), "traces": [{"weight": 1, "name_hashes": []}]}, VALUE),
    dump("reserved-hash", instr(hash=2**64 - 1), "convert.refused-output", "instr.reserved-hash",
         "instr-indexed"),

    dump("later-caller", heap(stacks=[[0, 0]]), VALUE, "below 0"),
    dump("field-twice", heap(fields=["AllocCount"] * 2), VALUE, "different"),
    dump("wide-field", heap(records=[{"guid": 1, "allocs": [{"stack": 0, "info": [2**32]}]}]),
         VALUE, "at most 4294967295"),
    dump("record-twice", heap(records=[{"guid": 1}] * 2), VALUE, "one record"),
    dump("symbol-and-hash", data({"symbol": 0, "hash": 1}), VALUE, "either"),
    dump("dotted-symbol", data({"symbol": 0}, ["a.1"]), "convert.unrepresentable", '"a.1"',
         "instr-indexed"),
    dump("latin-file", data({"hash": 1, "locations": [[0, 1]]}, [b"\xe9"]),
         "convert.unrepresentable", to="memprof-yaml"),
    dump("longest-build-id", raw_heap(build_id=b"i" * 32)),
    dump("long-build-id", raw_heap(build_id=bytes(33)), VALUE, "32 bytes"),
    dump("histogram-size", raw_heap({"histogram": [1]}), VALUE, "AccessHistogramSize"),
    dump("fine-histogram", raw_heap({"histogram": [4097]}, fields=["AccessHistogramSize"]),
         "convert.unrepresentable", to="memprof-raw"),
    dump("no-dumps", {**raw_heap(), "dumps": []}, VALUE, "at least one"),

    dump("sample-flag", sample(["flat"]), VALUE, "a flag"),
    dump("call-without-line", sample(calls=[[2, 0, 1, 1]]), VALUE, '"lines"'),
    dump("depth-skipped", sample(inlinees=[inlinee(2)]), VALUE, "at most 1"),
    dump("depth-zero", sample(inlinees=[inlinee(0)]), VALUE, "at least 1"),
    dump("too-deep", sample(inlinees=[inlinee(n) for n in range(1, 1002)]), "limit.nesting"),
    dump("unflagged-context", sample(context=[[0, 0, 0]]), VALUE, "without the flag"),
    dump("context-of-another", sample(["contexts"], context=[[1, 0, 0]]), VALUE, "own name"),
    dump("symbol-with-zero", {**sample(), "symbols": [b"a\0b"]}, VALUE, "zero byte"),
    unspellable("comment", "#g", name=1),
    unspellable("bracket", "[g", name=1),
    unspellable("newline", "g\nh", name=1),
    unspellable("digit", "1g", inlinees=[inlinee(1), inlinee(2, 0)]),
    unspellable("count-in-call", "g:1 h", calls=[[1, 0, 1, 1]]),
    unspellable("colon-in-vtable", "g:h", vtables=[[1, 0, 1, 1]]),
    unspellable("separator-in-frame", "g @ h", flags=["contexts"], context=[[1, 1, 0], [0, 0, 0]]),
]
