"""What the conformance suite and docs/llvm-faults.md say of LLVM 22, against LLVM 22."""
import os
import sys
from collections import defaultdict

from command import SOURCE, TestCase, main
from oracle import Oracle

sys.path.append(str(SOURCE / "regress/conformance"))
from entries import levels  # noqa: E402
from export import export  # noqa: E402
from llvm_faults import load_faults  # noqa: E402
from llvm_reader import ask  # noqa: E402

ORACLE, = (path for path in os.environ["PROFCHECK_ORACLES"].split(":") if path.endswith("-22"))


class Suite(TestCase):
    def test_each_fault_still_shows(self):
        self.assertEqual([fault.file for fault in load_faults() if not fault.holds()], [])

    def test_levels(self):
        endings = defaultdict(set)
        with Oracle(ORACLE) as oracle:
            for entry in export(self.folder):
                if entry["expect"] == "reject":
                    endings[entry["rule"]].add(
                        ask(oracle, entry, self.folder / entry["file"]).ending)
        for fault in load_faults():
            if fault.is_crash and levels().get(fault.rule) == "strict":
                endings[fault.rule].add("crashed")
        for rule in sorted({*endings, *levels()}):
            with self.subTest(rule=rule, endings=endings[rule]):
                if levels().get(rule) == "strict":
                    self.assertEqual(endings[rule] - {"refused"}, {"accepted"})
                else:
                    self.assertEqual(endings[rule] == {"accepted"}, rule in levels())


if __name__ == "__main__":
    main()
