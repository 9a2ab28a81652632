"""Changes one comparison or check of codecs/ or validators/ at a time, and says what notices."""
import argparse
import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from comparisons import Mutation, all_mutations, plant
from judges import BUILD, WORK, Test, empty, list_tests

HARMLESS = Path("regress/mutants/harmless.tsv")
SLOW_TESTS = "_llvm$|test_(allocation|batch|limits|mutator|oracle|package|sandbox|schema|structure)"
UNREACHED, UNNOTICED = "not reached", "not noticed"


def build(sample: list[Mutation]) -> None:
    plant(sample)
    subprocess.run(["cmake", "--build", BUILD], check=True, stdout=subprocess.DEVNULL)


def first_to_catch(mutant: int, judges: Sequence[Test]) -> str:
    reaching = [judge for judge in judges if judge.reaches(mutant)]
    return next((judge.name for judge in reaching if judge.catches(mutant)),
                UNNOTICED if reaching else UNREACHED)


def share(outcomes: Sequence[str]) -> str:
    caught = sum(outcome not in (UNREACHED, UNNOTICED) for outcome in outcomes)
    return f"{caught} ({caught / len(outcomes):.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/mutants tests", description=__doc__)
    parser.add_argument("--count", type=int, default=180, help="mutants in the sample")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--skip", default=SLOW_TESTS, metavar="REGEX",
                        help="tests to leave out (default: the slow ones)")
    options = parser.parse_args()

    mutations = all_mutations()
    drawn = Random(options.seed).sample(mutations, options.count)
    harmless = {line.rsplit("\t", 1)[0] for line in HARMLESS.read_text().splitlines()}
    sample = [mutation for mutation in drawn if mutation.name not in harmless]
    build(sample)

    empty(WORK)
    tests = list_tests(options.skip)
    with ThreadPoolExecutor(int(os.environ["CMAKE_BUILD_PARALLEL_LEVEL"])) as pool:
        for preparing in [pool.submit(test.prepare) for test in tests]:
            preparing.result()
        tests.sort(key=lambda test: (
            not test.name.startswith(("test_edges", "test_cases")), test.seconds))

        def judge_one(number: int) -> str:
            outcome = first_to_catch(number, tests)
            print(number, outcome, sample[number].line, sample[number].name, sep="\t", flush=True)
            return outcome

        outcomes = list(pool.map(judge_one, range(len(sample))))
    print(f"Of {len(mutations)} mutants {len(drawn)} were drawn, and {len(sample)} are not listed"
          f" as harmless. The tests catch {share(outcomes)}.")


if __name__ == "__main__":
    main()
