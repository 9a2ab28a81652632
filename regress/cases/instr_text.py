"""Text instrumentation profiles. In the recipes, | ends a line."""
from instr_files import made
from recipe import Case

FILE = made("llvm22-ir.proftext")
MAIN = "main|7|2|10|20|"


def text(name, recipe, rule=None, **expected):
    return Case(name, recipe.replace("|", "\n").encode(), rule, **expected)


def sizes(count):
    return f":ir|{MAIN}1|1|1|{count}|" + "".join(f"{size}:1|" for size in range(count))


def bitmap(size):
    return f"{MAIN}${size}|" + "0x1|" * size


AS_SAVED = [
    text("plain", MAIN, llvm=(3, 23)),
    text("name-like-a-yaml-key", "Counters::add|7|1|10|"),
    Case("crlf", FILE.replace(b"\n", b"\r\n")),
    Case("no-final-newline", FILE.rstrip()),
    Case("blank-lines", b"\n" + FILE.replace(b"\n", b"\n\n")),
    text("accents", f"{MAIN}# café|größe|7|1|5|"),
    text("accent-in-byte-8", "1234567é|7|1|5|", "instr.text-start", at=7, line=1),
    text("accent-in-byte-9", "12345678é|7|1|5|"),
    text("accent-after-short-directive", "# profile|:ir|été|7|1|5|"),
    Case("carriage-returns", FILE.replace(b"\n", b"\r"), "text.carriage-returns"),
    text("spaces-between-records", f"{MAIN}  |{MAIN}", "instr.line-of-spaces", line=6),
    Case("byte-order-mark", b"\xef\xbb\xbf" + FILE, "text.byte-order-mark", line=1),
    Case("utf-16", FILE.decode().encode("utf-16"), "text.byte-order-mark", says="UTF-16"),
    text("nul-byte", f"{MAIN}\0|{MAIN}", "text.nul-byte", line=6),
    text("only-comments", "# nothing ran|", "instr.no-functions"),
    text("only-directives", ":ir|", "instr.no-functions"),
]

DIRECTIVES = [
    text("any-case", f":IR|:Entry_First|{MAIN}", llvm=(12, 23)),
    text("entry-first-revoked", f":entry_first|:not_entry_first|{MAIN}"),
    text("second-directive", f":ir|:ir|{MAIN}", llvm=(12, 23)),
    text("byte-coverage", f":ir|:single_byte_coverage|{MAIN}", llvm=(18, 23)),
    text("unknown-directive", f":ir|:fast|{MAIN}", "instr.unknown-directive", line=2),
    text("directive-with-space", f":ir |{MAIN}", "instr.directive", line=1),
    text("ir-then-fe", f":ir|:fe|{MAIN}", "instr.flags", line=2),
    text("fe-then-ir", f":fe|:ir|{MAIN}", "instr.level-overridden", line=2),
    text("traces", f":temporal_prof_traces|2|0x9|1|main, other ,, ,|3|,|{MAIN}", llvm=(17, 23)),
    text("traces-twice", ":temporal_prof_traces|0|0|:temporal_prof_traces|0|0|", "instr.directive"),
    text("trace-count", f":temporal_prof_traces|1|0|1|main|{MAIN}", "instr.trace-count", line=2),
    text("traces-cut", ":temporal_prof_traces|2|2|1|main|", "file.truncated", line=5),
]

NUMBERS = [
    text("radix-prefixes", "a|0x1F|1|5|b|0b11|1|5|c|017|1|5|d|0o17|1|5|e|0|01|009|"),
    text("octal-9", "main|09|1|5|", "text.number", line=2),
    text("hex-counter", "main|7|1|0x5|", "text.number", line=4),
    text("negative", "main|7|1|-5|", "text.number", line=4, says='found "-5"'),
    text("trailing-space", "main|7|1|5 |", "text.number", line=4),
    text("line-of-spaces", "main|7| |1|5|", "text.number", line=3),
    text("largest-counter", "main|7|1|18446744073709551615|"),
    text("counter-overflows", "main|7|1|18446744073709551616|", "text.number", line=4),
    text("reserved-hash", "main|0xfffffffffffffffe|1|5|", "instr.reserved-hash", line=2),
    text("no-counters", "main|7|0|", "instr.no-counters", line=3),
    text("too-few-counters", "main|7|99999999999|5|", "file.truncated", line=4),
    text("too-many-counters", "main|7|1|5|6|", "instr.value-kind", line=5),
    text("cut-after-name", "main|# Func Hash:|", "file.truncated"),
    text("repeated-function", MAIN * 2),
]

BITMAPS = [
    text("bitmap-255", bitmap(255), llvm=(18, 23)),
    text("bitmap-256", bitmap(256), "instr.text-bitmap", line=6),
    text("bitmap-byte", f"{MAIN}$ 1|256|", "instr.bitmap-byte", line=7),
    text("swift-name", f"{MAIN}$s4main3fooyyF|7|1|5|", llvm=(3, 17)),
    text("swift-name-and-bitmap", f"{MAIN}$s4main3fooyyF|7|1|5|$1|0|", "llvm.no-reader"),
]

VALUES = [
    text("colons-in-target", f":ir|{MAIN}1|0|2|0|2|a.c:f:3|** External Symbol **:4|", llvm=(7, 23)),
    text("blank-target", f":ir|{MAIN}1|0|1|1|:29|", llvm=(5, 6)),
    text("blank-vtable", f":ir|{MAIN}1|2|1|1|:29|", "instr.value-line", line=11),
    text("kind-without-sites", f":ir|{MAIN}1|2|0|", llvm=(19, 23)),
    text("kind-count-0", f":ir|{MAIN}0|", "instr.value-kind", line=7),
    text("kind", f":ir|{MAIN}1|3|0|", "instr.value-kind", line=8),
    text("kind-twice", f":ir|{MAIN}2|1|1|0|1|1|0|", "instr.value-kind", line=11),
    text("value-without-count", f":ir|{MAIN}1|0|1|1|target|", "instr.value-line", line=11),
    text("size-not-a-number", f":ir|{MAIN}1|1|1|1|big:3|", "instr.value-line", line=11),
    text("size-twice", f":ir|{MAIN}1|1|1|2|8:3|8:1|", "instr.repeated-size", line=12),
    text("size-reserved", f":ir|{MAIN}1|1|1|1|{2**64 - 2}:3|", "instr.repeated-size", line=11),
    text("count-not-a-number", f":ir|{MAIN}1|0|1|1|f:many|", "instr.value-line", line=11),
    text("kind-not-a-number", f":ir|{MAIN}1|calls|0|", "text.number", line=8),
    text("sites-not-a-number", f":ir|{MAIN}1|0|some|", "text.number", line=9),
    text("values-not-a-number", f":ir|{MAIN}1|0|1|f:1|", "text.number", line=10),
    text("site-255", sizes(255)),
    text("site-256", sizes(256), "instr.site-size", line=10),
    text("values-cut", f":ir|{MAIN}1|0|1|2|f:1|", "file.truncated"),
    text("number-as-name", f":ir|{MAIN}1|0|1|0|123|7|1|5|4294967296|7|1|5|"),
    text("number-as-name-after-values", f":ir|{MAIN}1|0|0|123|7|1|5|", None),
]

CASES = AS_SAVED + DIRECTIVES + NUMBERS + BITMAPS + VALUES
