"""Call stacks: one model for every version, at a cost that follows the file, not their length."""
import resource

from command import SOURCE, TestCase, content, main, reports, run
from memprof_files import V4, record, shared_stacks


def at_most_ten_seconds():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Stacks(TestCase):
    def test_radix_work_is_linear_in_the_array(self):
        # 600,000 words stand for 2 * 10^10 frames, 33,000 times as many: minutes, if walked.
        count = 200_000
        path = self.folder / "shared"
        path.write_bytes(V4(shared_stacks(count), record(range(0, 3 * count, 3)), schema=(1,),
                            summary=(count, 0, 0, 0, 0, 0)).data)
        for command in (["check"], ["dump", "--format=cbor"], ["convert", "-o", "-"]):
            result = run(*command, "--max-nesting=20000", "--max-expansion=2T", path,
                         preexec_fn=at_most_ten_seconds)
            self.assertEqual(result.returncode, 0, command)
            self.assertLess(len(result.stdout), 5 * path.stat().st_size)
        self.assertEqual(result.stdout, path.read_bytes())
        self.assertEqual(reports(path)[0]["verdict"], "over-limit")

    def test_a_finding_names_the_record(self):
        path = self.folder / "dangling"
        path.write_bytes(V4(sites=record([0], [0, 99])).data)
        report, = reports(path)
        self.assertEqual((report["memprof_version"], report["findings"][0]["where"]),
                         (4, "memprof/records[0]/calls[1]"))

    def test_every_version_decodes_to_one_model(self):
        def heap(name):
            return content(SOURCE / "corpus/memprof/made" / name)["memprof"]

        for first, *others in (["llvm19-v0.profdata", "llvm19-v1.profdata"],
                               ["llvm19-v2.profdata", "llvm19-v3.profdata"],
                               ["llvm22-v2.profdata", "llvm22-v4.profdata", "llvm22.yaml"],
                               ["llvm19-v1.profdata", "llvm19-v3-full.profdata"]):
            for other in others:
                self.assertEqual(heap(first), heap(other), other)


if __name__ == "__main__":
    main()
