"""Changes one comparison or check of codecs/ or validators/ at a time, and says what notices."""
import argparse
import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from comparisons import Mutation, all_mutations, plant
from judges import BUILD, WORK, Search, Test, empty, list_comparisons, list_searches, list_tests

HARMLESS = Path("regress/mutants/harmless.tsv")
SLOW_TESTS = "_llvm$|test_(allocation|batch|limits|mutator|oracle|package|sandbox|schema|structure)"
UNREACHED, UNNOTICED = "not reached", "not noticed"


def build(sample: list[Mutation]) -> None:
    plant(sample)
    subprocess.run(["cmake", "--build", BUILD, "--target", "all", "sweep-check",
                    "sweep-llvm-reads", "sweep-unchanged", "fuzz-unchanged"],
                   check=True, stdout=subprocess.DEVNULL)


def first_to_catch(mutant: int, judges: Sequence[Test | Search]) -> str:
    reaching = [judge for judge in judges if judge.reaches(mutant)]
    return next((judge.name for judge in reaching if judge.catches(mutant)),
                UNNOTICED if reaching else UNREACHED)


def share(outcomes: Sequence[str]) -> str:
    caught = sum(outcome not in (UNREACHED, UNNOTICED) for outcome in outcomes)
    return f"{caught} ({caught / len(outcomes):.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/mutants", description=__doc__)
    parser.add_argument("--count", type=int, default=180, help="mutants in the sample")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--seconds", type=int, default=60,
                        help="of fuzzing for each family; with 0, only the tests run")
    parser.add_argument("--skip", default=SLOW_TESTS, metavar="REGEX",
                        help="tests to leave out (default: the slow ones)")
    parser.add_argument("--libfuzzer", default="", help=argparse.SUPPRESS)
    options = parser.parse_args()

    mutations = all_mutations()
    drawn = Random(options.seed).sample(mutations, options.count)
    harmless = {line.rsplit("\t", 1)[0] for line in HARMLESS.read_text().splitlines()}
    sample = [mutation for mutation in drawn if mutation.name not in harmless]
    build(sample)

    empty(WORK)
    tests = list_tests(options.skip)
    fuzzing = options.seconds, options.libfuzzer.split()
    searches = list_searches(*fuzzing) if options.seconds else []
    comparisons = list_comparisons(*fuzzing) if options.seconds else []
    everything: list[Test | Search] = [*tests, *searches, *comparisons]
    with ThreadPoolExecutor(int(os.environ["CMAKE_BUILD_PARALLEL_LEVEL"])) as pool:
        for preparing in [pool.submit(judge.prepare) for judge in everything]:
            preparing.result()
        tests.sort(key=lambda test: (
            not test.name.startswith(("test_edges", "test_cases")), test.seconds))

        def judge_one(number: int) -> tuple[str, str, str]:
            outcome = (first_to_catch(number, tests), first_to_catch(number, searches),
                       first_to_catch(number, comparisons))
            print(number, *outcome, sample[number].line, sample[number].name, sep="\t", flush=True)
            return outcome

        by_tests, by_searches, by_comparisons = zip(*pool.map(judge_one, range(len(sample))))
    print(f"Of {len(mutations)} mutants {len(drawn)} were drawn, and {len(sample)} are not listed"
          f" as harmless. The tests catch {share(by_tests)}, the sweep and the fuzzers"
          f" {share(by_searches)}, and the same with a baseline as judge {share(by_comparisons)}.")


if __name__ == "__main__":
    main()
