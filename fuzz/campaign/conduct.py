"""The commands behind ci/fuzz and ci/mutants, which build the programs and document the options."""
import argparse
import os
import secrets
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from causes import failure_in
from engines import Afl, Engine, LibFuzzer
from outcomes import Outcome, read_report, shown, write_report
from replaying import Replayer
from search import Search, Target, finds_among, sample_of
from seeds import ROOT, load_inputs, seeds_of, store_inputs

SECONDS_TO_SHRINK = 60


def share_of(targets: list[str], part: int, parts: int) -> list[str]:
    """The targets of one machine, counted from 1. Spare machines take a target again."""
    slots = range(part - 1, max(len(targets), parts), parts)
    return [targets[slot % len(targets)] for slot in slots]


def target_for(name: str, options: argparse.Namespace, random: Random) -> Target:
    seeds = seeds_of(name, options.cases, options.family)
    corpus = options.corpus / name
    learned = [] if options.family else [*ROOT.glob(f"fuzz/corpus/{name}/*"), *corpus.glob("*")]
    inputs = {key: data for key, data in load_inputs([*seeds.files, *learned]).items()
              if 0 < len(data) <= options.max_size}
    program = f"fuzz-{name}"
    return Target(name, options.programs / program, Replayer(options.replayers / program),
                  sample_of(inputs, options.sample or len(inputs), random), seeds.dictionary,
                  corpus)


def conclude(outcomes: dict[str, Outcome], report: Path | None) -> int:
    if report:
        write_report(report, outcomes)
    if any(outcome.finds for outcome in outcomes.values()):
        print("to minimise a find and make a test of it, put keep for replay, and add a name")
    return 0 if all(map(Outcome.is_clean, outcomes.values())) else 1


def fuzz(options: argparse.Namespace) -> int:
    """The report is written after each target, so a job that is cut short still has one."""
    engine: Engine = LibFuzzer(shlex.split(options.libfuzzer))
    if options.engine == "afl":
        engine = Afl(options.max_size, next(options.programs.glob("afl-mutator.so"), None))
    part, parts = map(int, options.part.split("/"))
    seed = os.environ.get("FUZZ_SEED") or secrets.token_hex()

    def search(name: str) -> Outcome:
        random = Random(f"{seed} {name} {part}")
        target = target_for(name, options, random)
        searching = Search(target, engine, options.seconds, random)
        outcome = searching.run()
        outcome.finds = finds_among(searching.failed, target, options.finds, options.replay)
        return outcome

    names = share_of(list(dict.fromkeys(options.targets)), part, parts)
    outcomes: dict[str, Outcome] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for name, outcome in zip(names, pool.map(search, names)):
            print(outcome.text(name), flush=True)
            outcomes[name] = outcome
            if options.report:
                write_report(options.report, outcomes)
    return conclude(outcomes, options.report)


def hunt(options: argparse.Namespace) -> int:
    """Looks for a planted bug until the first find, and prints one line with tabs between."""
    seeds = seeds_of(options.target, None, options.family)
    if not seeds.files:
        raise OSError(f"{options.target} has no real file of the family {options.family} as a seed")
    program = options.programs / f"fuzz-{options.target}"
    with tempfile.TemporaryDirectory() as corpus:
        target = Target(options.target, program, Replayer(program), load_inputs(seeds.files),
                        seeds.dictionary, Path(corpus))
        search = Search(target, LibFuzzer(shlex.split(options.libfuzzer)), options.seconds,
                        Random(os.environ.get("FUZZ_SEED", "1")))
        stretch = search.run_engine(target.seeds)
    if stretch.error is not None:
        raise OSError(f"{program.name} failed without a find:\n{stretch.error}")
    result = "missed"
    for failed in stretch.failed:
        failure = failure_in(target.replayer.output_for(failed.data, symbols=True) or failed.output)
        result = f"found: {failure.cause}"
    print(f"{stretch.ended_at:.0f} s", f"{stretch.mutations} mutations", result, sep="\t")
    return 0 if stretch.failed else 1


def join(options: argparse.Namespace) -> int:
    outcomes: dict[str, Outcome] = {}
    for report in options.reports:
        for name, outcome in read_report(report).items():
            outcomes.setdefault(name, Outcome()).add(outcome)
    for name, outcome in sorted(outcomes.items()):
        outcome.finds = [find.moved_to(options.finds) for find in outcome.finds]
        print(outcome.text(name))
    return conclude(outcomes, options.report)


def keep(options: argparse.Namespace) -> int:
    """A smaller input counts only if it fails for the same cause."""
    from shrink import shrink  # only this command needs cbor2

    replayer = Replayer(options.program)
    data = options.file.read_bytes()
    if (output := replayer.output_for(data)) is None:
        raise OSError(f"{options.file} passes {options.program.name}")
    failure = failure_in(output)

    def fails(other: bytes) -> bool:
        output = replayer.output_for(other)
        own = failure_in(output or "")
        return output is not None and (own.cause, own.stack) == (failure.cause, failure.stack)

    small = shrink(data, fails, options.profcheck, SECONDS_TO_SHRINK, f"-{options.llvm}")
    options.kept.write_bytes(small)
    print(failure_in(replayer.output_for(small, symbols=True) or "").detail)
    print(f"kept {len(small)} of {len(data)} bytes as {shown(options.kept)}")
    return 0


def copy_seeds(options: argparse.Namespace) -> int:
    """Prints the path of the dictionary, if there is one."""
    seeds = seeds_of(options.target, options.cases)
    if not seeds.files:
        raise OSError(f"{options.target} has no seeds")
    store_inputs(load_inputs(seeds.files), options.folder)
    print(seeds.dictionary or "")
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description=__doc__)
    commands = top.add_subparsers(required=True)

    def command(name: str, action: object, *folders: str) -> argparse.ArgumentParser:
        own = commands.add_parser(name)
        own.set_defaults(action=action)
        for folder in folders:
            own.add_argument(folder, type=Path, required=True)
        return own

    own = command("fuzz", fuzz, "--programs", "--replayers", "--cases", "--corpus", "--finds")
    own.add_argument("--engine", default="libfuzzer")
    own.add_argument("--libfuzzer", default="", help="its options")
    own.add_argument("--replay", required=True, help="the command that takes a target and a file")
    own.add_argument("--max-size", type=int, required=True)
    own.add_argument("--jobs", type=int, default=1)
    own.add_argument("--family", default="")
    own.add_argument("--sample", type=int)
    own.add_argument("--part", default="1/1")
    own.add_argument("--report", type=Path)
    own.add_argument("seconds", type=float)
    own.add_argument("targets", nargs="+")

    own = command("hunt", hunt, "--programs")
    own.add_argument("--libfuzzer", default="", help="its options")
    own.add_argument("--family", default="")
    own.add_argument("seconds", type=float)
    own.add_argument("target")

    own = command("join", join, "--finds")
    own.add_argument("--report", type=Path)
    own.add_argument("reports", type=Path, nargs="+")

    own = command("keep", keep, "--program", "--profcheck")
    own.add_argument("--llvm", default="22")
    own.add_argument("file", type=Path)
    own.add_argument("kept", type=Path)

    own = command("seeds", copy_seeds, "--cases")
    own.add_argument("target")
    own.add_argument("folder", type=Path)
    return top


def main() -> None:
    options = parser().parse_args()
    try:
        sys.exit(options.action(options))
    except OSError as error:
        print(f"fuzz: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
