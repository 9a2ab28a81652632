"""Sample profiles in text. In the recipes, | ends a line."""
from recipe import ALL_ONES, Case, zero_from
from sample_files import made

FILE = made("llvm8-lines.proftext")
F = "f:10:1| 1: 5|"
G = "g:8:2| 1: 4|"
SYNTAX = "sample.text-syntax"
LOOSE = "sample.text-loose-indent"


def text(name, recipe, rule=None, **expected):
    return Case(name, recipe.replace("|", "\n").encode(), rule, **expected)


def nested(depth):
    return F + "".join(f"{' ' * level}2: f:5|" for level in range(1, depth + 1))


AS_SAVED = [
    text("plain", F, llvm=(8, 23)),
    text("only-a-head", "f:10:1|"),
    Case("crlf", FILE.replace(b"\n", b"\r\n"), llvm=(8, 23)),
    Case("blank-lines", b"\n" + FILE.replace(b"\n", b"\n\n"), llvm=(8, 23)),
    Case("no-final-newline", FILE.rstrip(), "sample.text-unterminated", line=FILE.count(b"\n"),
         llvm=(8, 23)),
    text("final-comment", f"{F}# end"),
    text("comments", f"# made by hand|{F}  # why| 2: 3|", llvm=(8, 23)),
    text("line-of-spaces", f"{F}  | 2: 3|", llvm=(17, 23)),
    text("spaces-first", f" |{F}", "sample.text-start", line=1),
    text("indented-comment-first", f" # note|{F}", "sample.text-start", line=1),
    text("accents", "größe:10:1| 1: 5 café:5| 2: naïve:3|  1: 3|", llvm=(8, 23)),
    Case("byte-order-mark", b"\xef\xbb\xbf" + FILE, "text.byte-order-mark", line=1),
    text("mark-after-comment", f"#|\ufeff{F}"),
    text("dashes-after-blank-line", f"|---{F}"),
    Case("utf-16", FILE.decode().encode("utf-16"), "text.byte-order-mark"),
    text("nul-byte", f"{F}\0|{G}", "text.nul-byte", line=3),
    Case("zero-tail", zero_from(FILE, 100), "file.zero-tail", at=100),
    text("tab", "f:10:1|\t1: 5|", SYNTAX, line=2, says="tab"),
    text("space-after-count", "f:10:1| 1: 5 |", SYNTAX, line=2, says="white space at its end"),
    text("space-after-head", "f:10:1 | 1: 5|", SYNTAX, line=1, says="white space at its end"),
    text("cut-in-location", f"{F} 2", "file.truncated", line=3),
    text("cut-in-target", f"{F} 2: 5 g", "file.truncated", line=3),
    text("cut-in-head", f"{F}g:8", "file.truncated", line=3),
    text("cut-in-indent", f"{F} ", "sample.text-unterminated", line=3),
]

LINES = [
    text("name-like-a-yaml-key", "Guid::parse:5:1| 1: 5|"),
    text("method-like-a-yaml-list", "-[Callsites:with:]:5:1| 1: 5|"),
    text("odd-names", "a::b<c, d> [e]:10:1| 1: 5 x::y<char *>:3  z:1a:2| 2: -[A b:c:]:3|"),
    text("numbers-as-names", "123:10:1| 1: 5 456:3|"),
    text("unnamed-inlinee", f"{F} 2: :3|  1: 3|"),
    text("number-as-inlinee", f"{F} 2: 456:3|  1: 3|", "sample.text-name", line=3),
    text("zero-counts", "f:0:0| 1: 0|", "sample.no-samples"),
    text("largest-counts", f"f:{ALL_ONES}:{ALL_ONES}| 1: {ALL_ONES}| 2.4294967295: {ALL_ONES}|"),
    text("count-too-large", f"{F} 2: {ALL_ONES + 1}|", SYNTAX, line=3, says="64 bits"),
    text("count-negative", f"{F} 2: -5|", SYNTAX, line=3),
    text("count-with-letter", f"{F} 2: 5x|", SYNTAX, line=3),
    text("head-without-count", f"{F}g:8|", SYNTAX, line=3),
    text("damaged-first-head", "f:1x:1| 1: 5|", SYNTAX, line=1),
    text("no-space", f"{F} 2:55|", SYNTAX, says="a space after"),
    text("two-spaces", f"{F} 2:  5 g:5|", SYNTAX, says="only one space"),
    text("no-location", f"{F} g:5|", SYNTAX),
    text("discriminator-too-large", f"{F} 2.4294967296: 5|", SYNTAX),
    text("unnamed-target", f"{F} 2: 5 :5|", SYNTAX),
    text("target-without-count", f"{F} 2: 5 g|", SYNTAX, says="call target"),
    text("line", f"{F} 65536: 5|", "sample.line", line=3),
    text("line-with-discriminator", f"{F} 70000.1: 5|", "sample.line", line=3),
    text("inlinee-line", f"{F} 65536: g:5|", "sample.line", line=3),
    text("inlinee-line-with-discriminator", f"{F} 65536.0: g:5|", "sample.call-line", line=3),
    text("vtables", f"{F} 1: vtables  A:3 B b:2 | 1: vtables A:1| 2: vtables |", llvm=(22, 23)),
    text("vtable-with-colon", f"{F} 1: vtables a::B:3|", SYNTAX),
    text("vtable-twice", f"{F} 1: vtables A:3 A:2|", SYNTAX, says="twice"),
]

TREE = [
    text("no-function", " 1: 5|", "sample.text-indent", line=1),
    text("indent-jumps", f"{F}  2: 5|", LOOSE, line=3, llvm=(8, 23)),
    text("indent-returns", f"{F} 2: g:5|  1: h:5|   1: 5| 3: 5|  1: 5|", LOOSE, line=7),
    text("nesting-at-limit", nested(1000)),
    text("nesting", nested(1001), "limit.nesting"),
    text("repeated-parts", f"{F} 1: 3 g:1| 1: 3 g:2| 2: h:1|  1: 1| 2: h:2|  1: 2|", llvm=(8, 23)),
    text("repeated-target", f"{F} 2: 5 g:1 h:2 g:3|", "sample.repeated-target", line=3),
    text("repeated-function", F + G + F, "sample.repeated-function", line=5, llvm=(18, 23)),
    text("sum-at-limit", f"{F} 1: {ALL_ONES - 5}|"),
    text("sum-of-lines", f"{F} 1: {ALL_ONES - 4}|", "sample.text-overflow", line=3),
    text("sum-of-targets", f"{F} 1: 0 g:1| 1: 0 g:{ALL_ONES}|", "sample.text-overflow", line=4),
    text("sum-of-totals", f"{F} 1: g:1| 1: g:{ALL_ONES}|", "sample.text-overflow", line=4),
]

METADATA = [
    text("checksum", f"{F} !CFGChecksum:  7 |", llvm=(12, 23)),
    text("attributes", f"{F} !Attributes: 2|", llvm=(14, 23)),
    text("context-attributes", "[a:1 @ f]:5:1| 1: 5| !Attributes: 2|", llvm=(13, 23)),
    text("context-inlinee", "[a:1 @ f]:5:1| 1: g:5|  1: 5|", llvm=(14, 23)),
    text("inlinee-metadata", f"{F} 2: g:3|  !CFGChecksum: 8| 3: 1| !CFGChecksum: 7|",
         llvm=(14, 23)),
    text("flat", f"{F} !Flat|", llvm=(20, 23)),
    text("flat-inlinee", f"{F} 2: g:3|  !Flat|", SYNTAX),
    text("unknown-metadata", f"{F} !Hot: 1|", SYNTAX),
    text("attributes-too-large", f"{F} !Attributes: 4294967296|", SYNTAX),
    text("sample-after-metadata", f"{F} !Attributes: 1| 2: 3|", "sample.text-metadata", line=4),
    text("checksum-missing", f"{F}{G} !CFGChecksum: 7|", "sample.text-metadata", line=1),
    text("last-checksum-missing", f"{F} !CFGChecksum: 7|{G}", "sample.text-metadata", line=4),
    text("checksum-zero", f"{F} !CFGChecksum: 0|{G} !CFGChecksum: 7| !CFGChecksum: 0|",
         llvm=(13, 23)),
    text("only-checksum-zero", f"{F} !CFGChecksum: 0|", llvm=(13, 23)),
    text("checksum-too-deep", f"{F}  !CFGChecksum: 7|", "sample.text-indent"),
    text("attributes-too-deep", f"{F}  !Attributes: 1|", "sample.text-loose-indent", llvm=(14, 23)),
    text("attributes-lost", f"{F} !Attributes: 2| !CFGChecksum: 7|", "sample.text-attributes-lost",
         line=4),
    text("context-attributes-lost", "[a:1 @ b]:5:1| 1: 5| !Attributes: 3| !CFGChecksum: 7|",
         "sample.text-attributes-lost", llvm=(14, 23)),
    text("context-attributes-zeroed", "[a:1 @ b]:5:1| 1: 5| !Attributes: 3| !Attributes: 0|",
         "sample.text-attributes-lost", llvm=(14, 23)),
]

CONTEXTS = [
    text("contexts", "[a:1.2 @ b c:3 @ d]:5:1| 1: 5|[a]:3:1|", llvm=(12, 23)),
    text("context-respelt", "[a:1 @ b]:5:1|[a:01.0 @ b]:5:1|", "sample.repeated-function"),
    text("context-then-plain", f"[a]:5:1|{F}", "sample.context", line=2),
    text("plain-then-context", f"{F}[a]:5:1|", "sample.context", line=3),
    text("context-unclosed", "[a:1 @ b:5:1|", "sample.context"),
    text("context-empty", "[]:5:1|", "sample.context"),
    text("context-empty-frame", "[a:1 @ ]:5:1|", "sample.context"),
    text("context-bad-line", "[a:1x @ b]:5:1|", "sample.context", says="a:1x"),
    text("context-with-colons", "[n::a:1 @ b]:5:1|", "sample.text-name"),
    text("context-at-limit", f"[{'a:1 @ ' * 1000}b]:5:1|"),
    text("context-too-deep", f"[{'a:1 @ ' * 1001}b]:5:1|", "limit.nesting"),
    text("context-negative-line", "[a:-1 @ b]:5:1|", "sample.line"),
    text("context-line-at-limit", "[a:65535 @ b]:5:1| 1: 5|"),
    text("context-line-past-limit", "[a:65536 @ b]:5:1| 1: 5|", "sample.line"),
]

CASES = AS_SAVED + LINES + TREE + METADATA + CONTEXTS
