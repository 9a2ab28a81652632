"""Each limit at its value and one past it, and files made to exhaust the command."""
import bisect
import itertools
import re
import resource
import zlib

import sample_files as samples
from bombs import raw
from command import CASES, RAW, SANITIZED, TestCase, capped, main, only_if, reports, rules, run
from instr_files import Raw, indexed, made, record
from recipe import uleb, words

MIB = 1 << 20
PLAIN = Raw(made("llvm22-plain-names.profraw"))


def repeated(unit, mebibytes):
    """A zlib stream of that size. Its checksum is right only for 1, and is never reached."""
    block = unit * (MIB // len(unit))
    packer = zlib.compressobj(9)
    first, next_ones = (packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + next_ones * (mebibytes - 1) + b"\3\0" + zlib.adler32(block).to_bytes(4, "big")


def stated(size, stream):
    return uleb(size) + uleb(len(stream)) + stream


def with_section(kind, data):
    return samples.Ext.of().change(kind, data, flags=samples.COMPRESSED).file()


def nested(depth):
    return samples.raw([], stated=samples.chain_summary(depth)) + samples.chain(depth)


class Limits(TestCase):
    def check(self, data, *arguments, **options):
        (self.folder / "file").write_bytes(data)
        report, = reports(*arguments, self.folder / "file", **options)
        return report

    def assert_limit(self, name, value, path):
        at, past = (reports(f"--max-{name}", limit, path)[0] for limit in (value, value - 1))
        self.assertEqual((at["verdict"], past["verdict"]), ("valid", "over-limit"))
        self.assertEqual(rules(past), [f"limit.{name}"])
        self.assertRegex(past["findings"][0]["message"], rf" {value - 1} .* --max-{name} ")

    def least(self, name, path):
        """For the limits whose use depends on how the library works."""
        return bisect.bisect(range(1, 4 * MIB), False, key=lambda limit: reports(
            f"--max-{name}", limit, path)[0]["verdict"] == "valid") + 1

    def test_file_size(self):
        self.assert_limit("file-size", RAW.stat().st_size, RAW)
        with open(self.folder / "sparse", "wb") as file:
            file.truncate((16 << 30) + 1)
        self.assertEqual(rules(reports(self.folder / "sparse")[0]), ["limit.file-size"])

    def test_memory_work_and_expansion(self):
        for name in ("memory", "work", "expansion"):
            self.assert_limit(name, self.least(name, RAW), RAW)

    def test_inflated(self):
        self.assert_limit("inflated", 9999, CASES / "files.inflated")

    def test_inflated_by_default(self):
        def claiming(size):
            return with_section(samples.SYMBOLS, stated(size, b"\xff" * 400000))

        limit = 256 * MIB + 64 * len(claiming(300 * MIB))
        self.assertEqual(rules(self.check(claiming(limit))), ["zlib.damaged"])
        self.assertEqual(rules(self.check(claiming(limit + 1))), ["limit.inflated"])

    def test_nesting(self):
        self.assertEqual(rules(self.check(nested(1000))), [])
        self.assertEqual(rules(self.check(nested(1001))), ["limit.nesting"])
        self.assert_limit("nesting", 1001, self.folder / "file")

    def test_findings(self):
        def listed_and_omitted(errors, *arguments):
            functions = b"".join(b"f%d\n%d\n1\n5\n" % (i, 2**64 - 1) for i in range(errors))
            report = self.check(b":ir\n" + functions, *arguments)
            return len(report["findings"]), report.get("findings_omitted", 0)

        self.assertEqual(listed_and_omitted(100), (100, 0))
        self.assertEqual(listed_and_omitted(101), (100, 1))
        self.assertEqual(listed_and_omitted(7, "--max-findings=7"), (7, 0))
        self.assertEqual(listed_and_omitted(8, "--max-findings=7"), (7, 1))

    def test_what_is_valid_converts_at_the_default_limits(self):
        """Many records share a long name."""
        name = b"x" * MIB
        for data, target in [(raw(350, name=name), "instr-raw:8"),
                             (indexed(3, [(name, b"".join(record(3, i, [5]) for i in range(999)))]),
                              "instr-indexed:7")]:
            self.assertEqual(self.check(data)["verdict"], "valid")
            result = run("convert", self.folder / "file", "--to", target, "-o", "-",
                         "--ignore=convert.changed-meaning")
            self.assertEqual((result.returncode, result.stderr), (0, b""))

    def test_a_dump_may_be_larger_than_the_memory(self):
        self.check(indexed(3, [(b"\1" * 1000 + b"%d" % i, record(3, 7, [5])) for i in range(999)]))
        result = run("dump", "--max-memory=1M", self.folder / "file")
        self.assertEqual(result.returncode, 0)
        self.assertGreater(len(result.stdout), 5 * MIB)

    def assert_quick(self, data, expected):
        """Within 2 s of processor time and 1 GiB of addresses."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        report = self.check(data, **capped(resource.RLIMIT_AS, 1 << 30))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        found = " ".join([report["verdict"], *rules(report)])
        self.assertTrue(re.match(expected, found), found[:200])
        self.assertLess(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 2)

    @only_if(not SANITIZED)  # a sanitizer needs more addresses
    def test_bombs(self):
        bomb = repeated(b"a", 4096)
        self.assertLess(len(bomb), 4.1 * MIB)
        over = "over-limit limit.inflated"
        for name, data, expected in [
                ("4 GiB of names", PLAIN.with_names(stated(4096 * MIB, bomb)), over),
                ("in pieces", PLAIN.with_names(stated(MIB, repeated(b"a", 1)) * 4096), over),
                ("understated", PLAIN.with_names(stated(64 * MIB, bomb)), "invalid zlib.size"),
                ("4 GiB section", with_section(samples.NAMES, stated(4096 * MIB, bomb)), over),
                ("empty symbols", with_section(samples.SYMBOLS, samples.packed(bytes(16 * MIB))),
                 "over-limit limit.expansion"),
                ("1 TiB block", PLAIN.names_size.set(PLAIN.data, 1 << 40), "invalid file.trunc"),
                ("1 TiB chunk", PLAIN.with_names(stated(1 << 40, bomb)), "invalid zlib.size"),
                ("inlinees", nested(10**6), "over-limit limit.nesting"),
                ("YAML", b"---\nHeapProfileRecords: " + b"[" * 200000, "invalid memprof.yaml")]:
            with self.subTest(name):
                self.assert_quick(data, expected)

    @only_if(not SANITIZED)  # a sanitizer needs more addresses
    def test_colliding_keys(self):
        """A table that took 100,000 keys in quadratic time would need many seconds."""
        count = 100000
        golden_inverse = pow(0x9E3779B97F4A7C15, -1, 2**64)
        bodies = [samples.Body(index).function() for index in range(count)]
        offsets = zip(range(count), itertools.accumulate(map(len, bodies), initial=0))
        ext = (samples.Ext.of([], []).change(samples.PROFILES, b"".join(bodies))
               .change(samples.OFFSETS, samples.listed(list(offsets))))
        for pattern, step in [("low bits", 1 << 44), ("multiplied", golden_inverse)]:
            keys = [number * step % 2**64 for number in range(1, count + 1)]
            records = b"".join(record(3, key, [5]) for key in keys)
            for name, data in [
                    ("MD5 names", ext.change(samples.NAMES, uleb(count) + words(*keys),
                                             flags=samples.own(0) | samples.own(1)).file()),
                    ("GUIDs", b"---\nHeapProfileRecords:\n" + b"".join(
                        b"- GUID: %#x\n  AllocSites: []\n  CallSites: []\n" % key for key in keys)),
                    ("hashes", indexed(3, [(b"f", records)]))]:
                with self.subTest(name, pattern=pattern):
                    # LLVM itself is quadratic in the hashes of one name.
                    self.assert_quick(data, "over-limit limit.exp" if name == "hashes" else "valid")

    @only_if(not SANITIZED)  # a sanitizer needs more addresses
    def test_one_full_bucket(self):
        self.assert_quick(indexed(3, [(b"f%d" % i, record(3, 7, [5])) for i in range(65535)]),
                          "valid")


if __name__ == "__main__":
    main()
