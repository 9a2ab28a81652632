"""Files that are no profile, and accidents that happen to whole files."""
import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

from instr_files import Indexed, Raw, chunk, indexed, made, raw_v1, raw_v10, record
from recipe import Case, Field, words, zero_from

RAW = made("llvm22-ir.profraw")
PLAIN = made("llvm22-plain-names.profraw")
VTABLES = made("llvm22-vtables.profraw")
INDEXED = made("llvm22-ir.profdata")
TEXT = made("llvm22-ir.proftext")
PPROF = b"\x0a\x04\x08\x01\x10\x02\x32\x00\x32\x07samples\x32\x05count"


def zipped(data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.profraw"), data)
    return out.getvalue()


def tarred(data, flavour):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=flavour) as archive:
        member = tarfile.TarInfo("default.proftext")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()[:2048]


def crlf(data):
    return data.replace(b"\n", b"\r\n")


ONE_LINE_FEED = indexed(13, [(b"f", record(13, 0x0A, [5]))])
SHARED_COUNTERS = raw_v10([(0, 1000)] * 100, words(*range(1000)))
MANY_NAMES = Raw(raw_v10([(0, 1)], words(1))).with_names(chunk([b"f"] * 5000, compress=True))

CASES = [
    Case("empty", b"", "file.empty"),
    Case("all-zeros", bytes(4096), "file.all-zeros", says="4096"),
    Case("cut-in-magic", RAW[:5], "file.truncated", says="5 bytes present, 8 needed"),
    Case("damaged-magic", b"\x80" + RAW[1:], "file.unrecognized", at=0),
    Case("prose", b"Dear reader,\nthis is no profile.\n", "file.unrecognized"),
    Case("escapes", b"\x1b[2J\xe2\x80\xae", "file.unrecognized", says=r"\x1b[2J\xe2\x80\xae"),

    Case("zero-tail-raw-counters", zero_from(RAW, Raw(RAW).counters + 8), "file.zero-tail"),
    Case("zero-tail-raw-zlib", zero_from(RAW, Raw(RAW).names + 10), "file.zero-tail",
         at=Raw(RAW).names + 10),
    Case("zero-tail-raw-names", zero_from(PLAIN, Raw(PLAIN).vtables - 12), "file.zero-tail"),
    Case("zero-tail-raw-values", zero_from(RAW, Raw(RAW).values), "file.zero-tail"),
    Case("zero-tail-raw-last-target", zero_from(VTABLES, len(VTABLES) - 16), "file.zero-tail"),
    Case("zero-tail-indexed", zero_from(INDEXED, Indexed(INDEXED).key + 2), "file.zero-tail"),
    Case("zero-tail-text", zero_from(TEXT, 200), "file.zero-tail", at=200),

    Case("crlf-raw", crlf(RAW), "file.crlf", at=8),
    Case("crlf-indexed", crlf(INDEXED), "file.crlf"),
    Case("crlf-once", crlf(ONE_LINE_FEED), "file.crlf", says="there are 1"),
    Case("crlf-by-chance", Field(0x70).set(raw_v1(b"\r\n"), 0)[:90], "file.truncated"),
    Case("reencoded", RAW.decode(errors="replace").encode(), "file.reencoded"),

    Case("git-lfs", b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"4d" * 32
         + b"\nsize 704\n", "file.git-lfs"),
    Case("html", b"\n<!DOCTYPE html>\n<title>\n404\n</title>\n", "file.html"),
    Case("xml", b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', "file.html"),
    Case("json", b'{\n  "message": "Not Found"\n}\n', "file.json"),
    Case("json-array", b'\xef\xbb\xbf[{"error": 401}]', "file.json"),
    Case("own-dump", b'{"schema":1,"family":"instr","content":{}}', "file.profcheck-json"),
    Case("own-report", b'{\n  "path": "a",\n  "verdict": "valid"\n}', "file.profcheck-json"),
    Case("copyprof", b"\x81rpnasc\xff" + words(1, 48), "file.copyprof"),
    Case("unsymbolised", b"2\n650-691:4\n69d-6ad:2\n1\n691->69d:2\n", "file.unsymbolised-samples"),
    Case("unsymbolised-contexts", b"[main:1 @ f]\n  1\n  650-691:4\n  0\n",
         "file.unsymbolised-samples"),
    Case("memprof-text", b"Recorded MIBs (incl. live on exit):\nMemory allocation stack id = 1\n",
         "file.memprof-text"),
    Case("memprof-terse", b"MIB:1/1/10.00/10/10/0.00/0/0/0.00/0/0/0/0/0/0\n", "file.memprof-text"),
    Case("prefix", b"booting...\r\nok\r\n" + RAW, "file.prefix", at=16),
    Case("prefix-before-a-cut-profile", b"booting...\r\nok\r\n" + RAW[:-9], "file.unrecognized"),
    Case("expansion", SHARED_COUNTERS, "limit.expansion", options={"max_expansion": 10**6}),
    Case("gzip", gzip.compress(RAW, mtime=0), "file.gzip"),
    Case("gzip-cut", gzip.compress(RAW, mtime=0)[:3], "file.gzip"),
    Case("bzip2", bz2.compress(RAW), "file.bzip2"),
    Case("xz", lzma.compress(RAW), "file.xz"),
    Case("zstd", b"\x28\xb5\x2f\xfd\x24\x00\x01\x00\x00\x99\xe9\xd8\x51", "file.zstd"),
    Case("zip", zipped(RAW), "file.zip"),
    Case("tar-gnu", tarred(TEXT, tarfile.GNU_FORMAT), "file.tar"),
    Case("tar-posix", tarred(RAW, tarfile.USTAR_FORMAT), "file.tar"),
    Case("gcda", b"adcg*22B\x01\x02\x03\x04\x05\x06\x07\x08\0\0\0\xa1", "file.gcov"),
    Case("perf-data", b"PERFILE2" + words(104, 144), "file.perf-data"),
    Case("pprof", gzip.compress(PPROF, mtime=0), "file.pprof"),
    Case("pprof-unpacked", PPROF, "file.pprof"),
    Case("pprof-gperftools", words(0, 3, 0, 10000, 0), "file.pprof"),

    Case("file-size-at-limit", RAW, options={"max_file_size": len(RAW)}),
    Case("file-size", RAW, "limit.file-size", options={"max_file_size": len(RAW) - 1}),
    Case("memory", MANY_NAMES, "limit.memory", says="--max-memory", options={"max_memory": 65536}),
    Case("inflated-at-limit", MANY_NAMES, options={"max_inflated": 9999}),
    Case("inflated", MANY_NAMES, "limit.inflated", options={"max_inflated": 9998}),
    Case("work-at-limit", SHARED_COUNTERS, options={"max_work": 800065}),
    Case("work", SHARED_COUNTERS, "limit.work", options={"max_work": 800064}),

    Case("llvm-reads", RAW, llvm=(19, 22), options={"llvm": 19}),
    Case("llvm-too-old", RAW, "llvm.version", at=8, llvm=(19, 22), says="use LLVM 19 to 22",
         options={"llvm": 18}),
    Case("llvm-too-new", RAW, "llvm.version", options={"llvm": 23}),
    Case("llvm-unknown", TEXT, "llvm.version", options={"llvm": 99}),
    Case("llvm-feature", made("llvm17-temporal.profraw"), "llvm.feature", llvm=(17, 17),
         says="temporal traces", options={"llvm": 16}),
]
