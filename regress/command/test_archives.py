"""Archives. The judge is the run on the folder that real tar, zip and Python have packed."""
import bz2
import gzip
import io
import itertools
import json
import lzma
import os
import random
import stat
import struct
import subprocess
import tarfile
import tempfile
import unittest
import warnings
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from command import (CUT, MADE, PROFCHECK, RAW, SANITIZED, InFolder, content, main, only_if,
                     reports, rules, run)

SHARD = RAW.read_bytes()
APPLE_DOUBLE = b"\0\5\x16\7\0\2\0\0Mac OS X        \0\0"

# Each writes the folder `shards` to standard output, or to the file `packed`.
PACKERS = [
    *(f"tar --format={form} -C shards -c ." for form in ("gnu", "oldgnu", "pax", "ustar", "v7")),
    "tar -C shards -b 1 -c .", "tar -C shards -b 2048 -V label -cz .", "tar -C shards -cJ .",
    "tar -C shards --zstd -c .", "tar -C shards -c . | zstd --long=27",
    "tar -C shards -c . | pzstd -q", "tar -C shards -cz .; head -c 999 /dev/zero",
    *(f"tar -C shards -c . | split -b 5000 --filter={tool}" for tool in ("gzip", "xz", "zstd")),
    *(f"cd shards && zip -qr {way} ../packed.zip . && mv ../packed.zip ../packed"
      for way in ("", "-0", "-fz", "-D -fd")),
    "cd shards && zip -qr - . | cat", "cd shards && zip -qr - . | zstd",
    *(f"LC_ALL=C bsdtar -C shards {way} -cf - . 2>/dev/null" for way in (
        "", "-z", "--format=pax --zstd", "--format=zip", "--format=zip --options=zip64")),
]


def shell(command, **options):
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, **options).stdout


def pack(command):
    Path("packed").unlink(missing_ok=True)
    return shell(command) or Path("packed").read_bytes()


def member(name, data=b"", **fields):
    info = tarfile.TarInfo(name)
    info.size = len(data)
    for field, value in fields.items():
        setattr(info, field, value)
    return info, data


def tarred(*members, form=tarfile.PAX_FORMAT):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w", format=form) as archive:
        for info, data in members:
            archive.addfile(info, io.BytesIO(data))
    return output.getvalue()


def zipped(*files, method=zipfile.ZIP_DEFLATED, **options):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a repeated name
        for name, data in files:
            archive.writestr(name, data, **options)
    return output.getvalue()


def zipped_as(method, packed):
    """The shard as member x, by a method that Python may lack."""
    data = bytearray(zipped(("x", packed), method=zipfile.ZIP_STORED))
    for at in (8, data.rindex(b"PK\1\2") + 10):
        struct.pack_into("<H4xIII", data, at, method, zlib.crc32(SHARD), len(packed), len(SHARD))
    return bytes(data)


def zstd(data, *options):
    return shell(" ".join(["zstd", *options]), input=data)


def flipped(data, at):
    changed = bytearray(data)
    changed[at] ^= 0x10
    return bytes(changed)


def text_profile(*counters):
    return "\n".join(map(str, [":ir", "main", 7, len(counters), *counters, ""])).encode()


def causes(data, *options):
    """Of each file that is reported for the archive `a`."""
    Path("a").write_bytes(data)
    return [(report["path"], " ".join(rules(report)))
            for report in reports("--unpack", "a", *options)]


def without_paths(found, start):
    return {report.pop("path").removeprefix(start): {**report, "path_bytes": None}
            for report in found}


def merged(*arguments, **options):
    result = run("merge", "-q", *arguments, "-o", "-", **options)
    return result.returncode, result.stdout


class LikeTheFolder(InFolder):
    def setUp(self):
        super().setUp()
        os.makedirs("shards/deep/er")
        os.mkdir("shards/empty")
        self.copy(RAW, "shards/a.profraw", "shards/deep/er/é ü.profraw", "shards/deep/b.profraw")
        self.copy(MADE / "llvm14-ir.profraw", os.fsdecode(b"shards/old\xff\n.profraw"))
        self.copy(MADE / "llvm22-fe.profraw", "shards/0-outvoted.profraw")
        self.copy(CUT, "shards/cut")
        Path("shards/launcher").touch()

    def test_every_real_packer(self):
        expected = without_paths(reports("shards"), "shards/")
        total = merged("shards", "--allow-refused=3")
        self.assertEqual((len(expected), total[0]), (7, 0))
        for command in PACKERS:
            with self.subTest(command):
                data = pack(command)
                Path("a").write_bytes(data)
                self.assertEqual(without_paths(reports("--unpack", "a"), "a/"), expected)
                self.assertEqual(merged("a", "--allow-refused=3"), total)
                self.assertEqual(merged("-", "--allow-refused=3", input=data), total)

    def test_options_for_folders(self):
        shell("tar -C shards -czf a .")
        for options in (["--include=*.profraw"], ["--include=deep/*"], ["--allow-empty"],
                        ["--mergeable"], ["--max-file-size=100"]):
            with self.subTest(options):
                self.assertEqual(without_paths(reports("--unpack", "a", *options), "a/"),
                                 without_paths(reports("shards", *options), "shards/"))

    def test_weights_lists_and_archives_in_a_folder(self):
        os.mkdir("artifacts")
        shell("tar -C shards -czf artifacts/1 deep && cd shards && zip -q ../artifacts/2.zip a.*")
        Path("list").write_text("3,artifacts/1\n3,artifacts/2.zip\n")
        expected = merged("--weighted-input=3,shards/deep", "--weighted-input=3,shards/a.profraw")
        self.assertEqual(expected[0], 0)
        self.assertEqual(merged("--weighted-input=3,artifacts"), expected)
        self.assertEqual(merged("-f", "list"), expected)

    def test_sparse_members(self):
        with open("shards/deep/holes", "wb") as file:
            file.seek(1 << 17)
            file.write(b"middle")
            file.truncate(1 << 18)
        with open("shards/deep/tail", "wb") as file:
            file.write(SHARD)
            file.truncate(1 << 18)
        expected = without_paths(reports("shards/deep"), "shards/")
        for form in ("--format=gnu", *(f"--format=pax --sparse-version={version}"
                                       for version in ("0.0", "0.1", "1.0"))):
            shell(f"tar -S {form} -C shards -cf a deep")
            self.assertEqual(without_paths(reports("--unpack", "a"), "a/"), expected, form)

    def test_names_are_the_same_in_any_locale(self):
        names = ["é/ü", "日本語" * 50]
        for data in (tarred(*(member(name, SHARD) for name in names)),
                     zipped(*((name, SHARD) for name in names))):
            Path("a").write_bytes(data)
            for locale in ("C", "C.UTF-8"):
                found = reports("--unpack", "a", env={**os.environ, "LC_ALL": locale})
                self.assertEqual([(report["path"], report["verdict"]) for report in found],
                                 [(f"a/{name}", "valid") for name in names])

    def test_a_zip_that_was_written_to_a_stream(self):
        """As artifact services do: the sizes follow the data."""
        class Stream(io.BytesIO):
            def seek(self, *_):
                raise OSError

        methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        for method, is_wide in itertools.product(methods, (False, True)):
            with zipfile.ZipFile(output := Stream(), "w", method) as archive:
                for name, data in (("d/", b""), ("d/é", SHARD), ("none", b""), ("y", SHARD)):
                    with archive.open(name, "w", force_zip64=is_wide) as file:
                        file.write(data)
            self.assertEqual(causes(output.getvalue()),
                             [("a/d/é", ""), ("a/none", "file.empty"), ("a/y", "")])

    def test_zip_members_in_zstd_or_xz(self):
        for data in (zipped_as(93, zstd(SHARD)), zipped_as(95, lzma.compress(SHARD))):
            self.assertEqual(merged("-", input=data), merged(RAW))

    def test_every_format_names_the_member(self):
        shell("tar -C shards -cf a cut")
        for form in ("text", "json", "cbor", "github", "junit"):
            self.assertEqual(
                run("--unpack", "--format", form, "a").stdout.count(b"a/cut"),
                run("--format", form, "shards/cut").stdout.count(b"shards/cut"), form)
        case = ElementTree.fromstring(run("--unpack", "--format=junit", "a").stdout)
        self.assertEqual(case.find(".//testcase").get("name"), "a/cut")


class Rounds(InFolder):
    """The first files lose the vote, so the merge asks for the others again."""

    def archive(self, count):
        return tarred(*(member(str(n), text_profile(1, 1) if n < 3 else text_profile(n + 1))
                        for n in range(count)), form=tarfile.GNU_FORMAT)

    def test_from_files_pipes_and_standard_input(self):
        Path("a").write_bytes(gzip.compress(self.archive(10)))
        Path("b").write_bytes(b"skipped" + self.archive(20))
        Path("c").write_bytes(self.archive(5))
        Path("d").write_bytes(text_profile(1000))
        shell(f"{{ head -c 7 >/dev/null; {PROFCHECK} merge -j3 --allow-refused 12 -o sum a "
              "<(zstd <c) - <(cat d) <(cat a); } <b", executable="bash")
        expected = sum(sum(range(4, count + 1)) for count in (10, 5, 20, 10)) + 1000
        self.assertEqual(content("sum")["functions"][0]["counters"], [expected])

    @unittest.skipUnless(os.path.exists("/proc/self/io"), "it takes Linux to count what was read")
    def test_each_round_reads_the_archive_once(self):
        size = Path("a").write_bytes(self.archive(1000))
        counts = shell(f"{PROFCHECK} merge -q --allow-refused 3 a -o sum >log; cat /proc/$$/io")
        self.assertLess(int(counts.split()[1]), 50 * size, "once for each member would be 500")
        self.assertEqual(content("sum")["functions"][0]["counters"], [sum(range(4, 1001))])


class Members(InFolder):
    def test_links_and_devices(self):
        kinds = {tarfile.SYMTYPE: "link", tarfile.LNKTYPE: "link", tarfile.CHRTYPE: "device",
                 tarfile.BLKTYPE: "device", tarfile.FIFOTYPE: "device"}
        for kind, rule in kinds.items():
            odd = member("odd", type=kind, linkname="sound" if rule == "link" else "")
            self.assertEqual(causes(tarred(member("sound", SHARD), odd), "--follow-links"),
                             [("a/sound", ""), ("a/odd", f"archive.{rule}")])
            self.assertEqual(merged("a", "--allow-refused=1"), merged(RAW))
        link = zipfile.ZipInfo("odd")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        self.assertEqual(causes(zipped((link, str(RAW)), ("sound", SHARD))),
                         [("a/odd", "archive.link"), ("a/sound", "")])

    def test_names(self):
        expected = [("/top/x", "a/top/x", ""), ("./top//./x", "a/top/x", "archive.duplicate"),
                    ("../x", "a/../x", "archive.name"), ("b/..", "a/b/..", "archive.name"),
                    ("..b/c..", "a/..b/c..", ""), (".", "a/", "archive.name"),
                    ("n" * 5000, "a/" + "n" * 4096, "archive.name"),
                    (".profcheck-" + "0" * 16, "a/.profcheck-" + "0" * 16, "file.left-over")]
        for data in (tarred(*(member(row[0], SHARD) for row in expected)),
                     zipped(*((row[0], SHARD) for row in expected))):
            self.assertEqual(causes(data), [row[1:] for row in expected])
            self.assertEqual(os.listdir(), ["a"])

    def test_a_name_that_claims_to_be_utf8_is_not_lost_by_a_pattern(self):
        data = zipped(("x", SHARD), ("éé", SHARD)).replace("éé".encode(), b"\xff" * 4)
        self.assertEqual(causes(data, "--include=*.profraw"), [("a/#2", "")])

    def test_hostile_names_are_escaped(self):
        Path("a").write_bytes(tarred(member("\x1b[2J\n::error::\udcff##[x]", b"junk")))
        for form in ("text", "json", "github", "junit"):
            self.assertNotRegex(run("--unpack", "--format", form, "a").stdout,
                                rb"\x1b|\n::error::|\xff|##\[")

    def test_what_macos_and_windows_add(self):
        files = [("._x", APPLE_DOUBLE), ("x", SHARD), ("__MACOSX/d/._y", APPLE_DOUBLE),
                 ("._shard", SHARD)]
        for data in (tarred(*(member(*file) for file in files)), zipped(*files)):
            self.assertEqual(causes(data), [("a/x", ""), ("a/._shard", "")])
        names = [zipfile.ZipInfo(name) for name in ("é\\", "é\\x")]
        for name in names:
            name.create_system = 0
        self.assertEqual(causes(zipped((names[0], b""), (names[1], SHARD))), [("a/é/x", "")])

    def test_what_cannot_be_unpacked(self):
        self.copy(RAW, "x", "y")
        shell("zip -q -P secret b.zip x && zip -q b.zip y")
        self.assertEqual(causes(Path("b.zip").read_bytes()),
                         [("a/x", "archive.encrypted"), ("a/y", "")])
        for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            self.assertEqual(causes(zipped(("x", SHARD), method=method)),
                             [("a/x", "archive.method")])
        inner = tarred(member("x", SHARD))
        self.assertEqual(causes(zipped(("t", inner), ("z", zstd(inner)))),
                         [("a/t", "archive.nested"), ("a/z", "archive.nested")])

    def test_a_list_cannot_name_one(self):
        Path("a").write_bytes(tarred(member("x", SHARD)))
        self.assertEqual(run("--unpack", "a", RAW, "--write-list", "list").returncode, 1)
        self.assertEqual(Path("list").read_text(), f"{RAW}\n")


class OtherFiles(InFolder):
    def test_without_the_option_the_hint_names_it(self):
        tar = tarred(member("x", SHARD))
        for data in (tar, gzip.compress(tar), lzma.compress(tar), zstd(tar), zipped(("x", SHARD))):
            report, = reports("-", input=data)
            self.assertEqual(report["verdict"], "invalid")
            self.assertIn("--unpack", report["findings"][0]["hint"])

    def test_a_name_at_the_start_does_not_hide_a_tar(self):
        for name in ("#x", ":ir", "main:1:1", "---", "{", "<html>", "PK", "MZ", "adcg", "BC", "é"):
            self.assertEqual(causes(tarred(member(name, SHARD), form=tarfile.GNU_FORMAT)),
                             [(f"a/{name}", "")])

    def test_text_that_is_stored_as_it_is_does_not_hide_an_archive(self):
        for text in (text_profile(1), b"main:1:1\n 1: 1\n"):
            tar = tarred(member("x", text), form=tarfile.GNU_FORMAT)
            for data in (zipped(("x", text), method=zipfile.ZIP_STORED), tar, zstd(tar, "--fast")):
                self.assertEqual(causes(data), [("a/x", "")])

    def test_what_is_no_archive_is_checked_as_ever(self):
        lookalike = b"f" * 257 + b"ustar:1:1\n 1: 1\n"
        for data in (SHARD, b"", SHARD[:512], lookalike, gzip.compress(SHARD), bytes(10240),
                     bz2.compress(tarred(member("x", SHARD)))):
            Path("a").write_bytes(data)
            self.assertEqual(reports("--unpack", "a"), reports("a"))
            self.assertEqual(reports("--unpack", "-", input=data), reports("-", input=data))

    def test_an_empty_archive_is_an_empty_folder(self):
        for data in (zipped(), gzip.compress(tarred())):
            Path("a").write_bytes(data)
            self.assertEqual(merged("a", RAW), merged(RAW))
            self.assertIn(b"there are no files", run("--unpack", "a").stderr)

    def test_an_output_does_not_replace_one(self):
        data = tarred(member("x", SHARD))
        for name in "ab":
            Path(name).write_bytes(data)
        self.assertIn(b"would destroy the archive", run("merge", "-o", "a", "b").stderr)
        self.assertEqual(Path("a").read_bytes(), data)


class Broken(InFolder):
    FILES = [("x", SHARD), ("y", SHARD)]
    TAR = tarred(*(member(*file) for file in FILES), form=tarfile.GNU_FORMAT)
    ZIP = zipped(*FILES)
    FIRST_END = 512 + -len(SHARD) % 512 + len(SHARD)

    def assert_fails(self, data, rule, *options):
        self.assertEqual(causes(data, *options)[-1], ("a", rule))
        result = run("merge", "a", RAW, "--allow-refused=100%", "-o", "sum", "--summary=summary",
                     *options)
        self.assertEqual(result.returncode, 1)
        self.assertFalse(json.loads(Path("summary").read_text())["passed"])
        self.assertFalse(os.path.exists("sum"))

    def folder_of(self, variants):
        folder = os.path.basename(tempfile.mkdtemp(dir="."))
        for number, data in enumerate(variants):
            Path(folder, str(number)).write_bytes(data)
        return folder

    def last_causes(self, variants):
        """Of many archives in one run: the rule of each that is refused as a whole."""
        folder = self.folder_of(variants)
        found = {report["path"]: rules(report) for report in reports("--unpack", "-q", folder)}
        return [found.get(f"{folder}/{number}", [""])[0] for number in range(len(variants))]

    def test_every_cut(self):
        """From where the start shows the packing. A plain tar's padding is no part of it."""
        files = [("x", text_profile(1)), ("y", text_profile(2))]
        tar = tarred(*(member(*file) for file in files), form=tarfile.GNU_FORMAT)[:6 * 512]
        commented = zipped(*files)[:-2] + b"\3\0abc"
        for plain, shown in ((tar, 265), (commented, 4)):
            for data, start in ((plain, shown), (gzip.compress(plain), 2), (zstd(plain), 4),
                                (lzma.compress(plain), 6)):
                self.assertEqual(causes(data), [("a/x", ""), ("a/y", "")])
                cuts = [data[:cut] for cut in range(start, len(data))]
                self.assertEqual(set(self.last_causes(cuts)), {"archive.truncated"})

    def test_a_zip_that_ends_with_another(self):
        outer = zipped(("x", SHARD), ("inner", self.ZIP), method=zipfile.ZIP_STORED)
        for data in (outer[:outer.index(self.ZIP) + len(self.ZIP)], self.ZIP + self.ZIP):
            self.assert_fails(data, "archive.damaged")
        self.assert_fails(outer[:outer.index(self.ZIP) + len(self.ZIP) + 9], "archive.truncated")
        self.assert_fails(self.ZIP + self.ZIP[:100], "archive.truncated")

    def test_no_allowance_covers_a_cut(self):
        self.assert_fails(self.TAR[:self.FIRST_END], "archive.truncated")
        self.assert_fails(zstd(self.TAR[:self.FIRST_END]), "archive.truncated")
        self.assert_fails(self.ZIP[:self.ZIP.index(b"PK\1\2")], "archive.truncated")
        self.assertEqual(merged("-", "--allow-refused=9", input=self.TAR[:self.FIRST_END]),
                         (1, b""))
        report = run("--unpack", "--allow-refused=9", "--format=github", "a").stdout
        self.assertIn(b"::error file=a,title=archive.truncated", report)

    def test_nor_does_a_failure_mode_of_llvm(self):
        for data, status in ((self.TAR, 0), (self.TAR[:self.FIRST_END], 1)):
            Path("a").write_bytes(data)
            result = run("llvm-profdata", "merge", "--failure-mode=all", "a", RAW, "-o", "-")
            self.assertEqual((result.returncode, bool(result.stdout)), (status, status == 0))

    def test_a_checksum_at_the_very_end(self):
        padded = self.TAR + bytes(500_000)
        for data, places in ((gzip.compress(padded), (-1, -8)), (zstd(padded), (-1,)),
                             (lzma.compress(padded), (-1, -12, -28))):
            for place in places:
                self.assert_fails(flipped(data, place), "archive.damaged")

    def test_a_changed_bit_is_noticed_or_changes_no_count(self):
        for data in (gzip.compress(self.TAR), self.ZIP):
            places = {*range(4, 60), *range(60, len(data), 23), *range(len(data) - 120, len(data))}
            variants = [flipped(data, place) for place in sorted(places)]
            folder = self.folder_of(variants)
            refused = {Path(report["path"]).parts[1]
                       for report in reports("--unpack", "-q", folder)}
            for name in refused:
                Path(folder, name).unlink()
            weight = 2 * (len(variants) - len(refused))
            self.assertTrue(merged(folder) == merged(f"--weighted-input={weight},{RAW}"))

    def test_a_tar_that_seems_to_end_early(self):
        first = self.TAR[:self.FIRST_END]
        for data in (self.TAR + self.TAR, first + bytes(512) + self.TAR[self.FIRST_END + 512:],
                     first + bytes(2 << 20), flipped(self.TAR, self.FIRST_END + 3),
                     flipped(self.TAR, 3), gzip.compress(self.TAR) + b"junk"):
            self.assert_fails(data, "archive.damaged")

    def test_zip_members_that_overlap(self):
        second = self.ZIP.rindex(b"PK\1\2")
        same_place = self.ZIP[:second + 42] + bytes(4) + b"x" + self.ZIP[second + 47:]
        self.assert_fails(same_place, "archive.damaged")
        inner = zipped(("y", SHARD))
        quoted, entry = inner[:inner.index(b"PK\1\2")], inner[inner.index(b"PK\1\2"):-22]
        outer = zipped(("x", quoted), compresslevel=0)[:-22]
        start = outer.index(b"PK\1\2")
        outer += entry[:42] + struct.pack("<I", outer.index(quoted)) + entry[46:]
        end = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 2, 2, len(outer) - start, start, 0)
        self.assert_fails(outer + end, "archive.damaged")

    def test_limits(self):
        for data in (self.TAR, self.ZIP, zstd(self.ZIP)):
            self.assertEqual(causes(data, "--max-members=2", "--max-unpacked=20K"),
                             [("a/x", ""), ("a/y", "")])
            self.assert_fails(data, "limit.members", "--max-members=1")
            self.assert_fails(data, "limit.unpacked", f"--max-unpacked={2 * len(SHARD) - 1}")
        endless = subprocess.run(f"cat a /dev/zero | {PROFCHECK} --unpack --max-unpacked=1M -",
                                 shell=True, capture_output=True, timeout=60)
        self.assertIn(b"limit.unpacked", endless.stdout)

    def test_a_bomb_is_refused_by_its_header(self):
        header = member("x", size=5 << 30)[0].tobuf()
        self.assert_fails(zstd(header + bytes(1 << 20)), "limit.unpacked")
        with open("holes", "wb") as file:
            file.truncate(5 << 30)
        self.assert_fails(shell("tar -S -c holes"), "limit.unpacked")

    def test_long_headers(self):
        def with_comments(size, count):
            return zstd(tarred(*(member(str(n), SHARD, pax_headers={"comment": "c" * size})
                                 for n in range(count))))

        self.assertEqual(causes(with_comments(100_000, 1)), [("a/0", "")])
        self.assert_fails(with_comments(100_000, 40), "limit.unpacked")
        for size in (140_000, 5_000_000):
            self.assert_fails(with_comments(size, 1), "archive.damaged")

    def test_large_windows(self):
        wide = {"id": lzma.FILTER_LZMA2, "dict_size": 256 << 20, "mf": lzma.MF_HC3}
        for data in (zstd(self.TAR, "--long=28"), lzma.compress(self.TAR, filters=[wide])):
            self.assert_fails(data, "limit.memory")
            self.assertEqual(causes(data, "--max-memory=256M"), [("a/x", ""), ("a/y", "")])


@only_if(not SANITIZED)
class Memory(InFolder):
    def peak_megabytes(self, *arguments):
        """By GNU time, since a child of Python begins with Python's peak."""
        shell(f"env time -f %M -o peak {PROFCHECK} {' '.join(arguments)} >log 2>&1 || true")
        return int(Path("peak").read_text().split()[-1]) / 1024

    def test_it_follows_the_largest_member(self):
        noise = random.Random(1).randbytes(1 << 20)
        Path("a").write_bytes(zstd(tarred(*(member(str(n), noise) for n in range(100)))))
        self.assertLess(self.peak_megabytes("merge -j2 a -o sum"), 50)
        self.assertIn("100 of 100 refused", Path("log").read_text())

    def test_a_huge_member_that_is_no_profile_is_not_kept(self):
        shell("echo junk >x && truncate -s 1G x && tar -S -cf a x")
        self.assertLess(self.peak_megabytes("--unpack --format=json a"), 50)
        self.assertEqual(rules(json.loads(Path("log").read_text())), rules(reports("x")[0]))


if __name__ == "__main__":
    main()
