"""What can happen to a run. Each event changes the scene, and records the harm that it did."""
import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from random import Random

from builds import ClangBuild, Shard, Shards, Training, has_functions
from projects import Project
from shell import call, empty_folder, write_files
from sources import Edit

RAW_MAGIC = b"\x81rforpl\xff"


class Cause(Enum):
    """Each value matches the findings that name the cause, as `rule: message`."""
    OTHER_BUILD = r"binary\.build-id: "
    STALE = r"binary\.(too-)?stale: "
    NOT_GIVEN = r"binary\.unrelated: (?!.*not instrumented)"
    NOT_INSTRUMENTED = r"binary\..*not instrumented"
    SOURCE_PATH = r"binary\.source-path: "
    RUST_HASHES = r"binary\.symbol-hashes: "
    LOST = r"binary\.(no|lost)-profile: "
    CUT = r"file\.truncated: "
    OTHER_KIND = r"(expect|merge)\.(kind|family): "
    FORKED = r"instr\.shared-file: "
    MARK = r"merge\..*: .*\bmark"
    SITES = r"merge\..*: .*\bsites?\b"
    SHAPE = r"merge\.shape: .*counters"
    HUGE = r"merge\.suspect-counts: |instr\.count.*-(too-large|suspicious): "
    SHARE = r"merge\.\S*share"


class Scene:
    """What the gate finds, and what is known of how it came about."""

    def __init__(self, project: Project, random: Random, training: Training):
        self.project, self.random, self.training = project, random, training
        self.build = project.build()  # the revision that takes the result
        self.binaries = dict(self.build.binaries)  # those that the gate is given
        self.shards = self.build.shards(training)  # the files that it finds
        self.options: list[str] = []  # that a user in this situation adds
        # A clean run's binaries and files.
        self.clean_binaries, self.clean_shards = dict(self.binaries), dict(self.shards)
        self.cause: Cause | None = None
        self.at_fault: set[str] = set()

    def add_harmless(self, prefix: str, shards: Shards) -> None:
        for name, shard in shards.items():
            self.shards[prefix + name] = self.clean_shards[prefix + name] = shard

    def add_bystander(self, name: str, pattern: str) -> None:
        binary, shards = self.project.clang.bystander(name, self.project.pattern(pattern))
        self.binaries[name] = self.clean_binaries[name] = binary
        self.add_harmless(f"{name}-", shards)

    def add_harmful(self, cause: Cause, shards: Shards) -> None:
        """Their names come first or last, in case that the order decides."""
        prefix = self.random.choice(["0-", "z-"])
        self.shards |= {prefix + name: shard for name, shard in shards.items()}
        self.blame(cause, {prefix + name for name in shards})

    def blame(self, cause: Cause, files: set[str]) -> None:
        self.cause, self.at_fault = cause, files

    def written_by(self, *binaries: str) -> set[str]:
        return {name for name, shard in self.shards.items() if shard.writers & {*binaries}}

    def differing_binaries(self, edit: Edit) -> list[str]:
        other = self.project.build(edit).binaries
        return [name for name, binary in self.build.binaries.items() if other.get(name) != binary]

    def rebuild(self, edit: Edit) -> set[str]:
        """Moves on to a later revision, without a new training. Returns the outdated files."""
        outdated = self.written_by(*self.differing_binaries(edit))
        self.build = self.project.build(edit)
        self.binaries, self.clean_binaries = dict(self.build.binaries), dict(self.build.binaries)
        self.clean_shards = self.build.shards(self.training)
        return outdated

    def merged_by_llvm(self, *options: str) -> bytes:
        folder = empty_folder(self.project.folder / "merged")
        write_files(folder, {name: shard.data for name, shard in self.shards.items()})
        call(folder, f"llvm-profdata-{self.project.release}", "merge", "-j=1", *options,
             *self.shards, "-o", "sum")
        return (folder / "sum").read_bytes()


Event = Callable[[Scene], None]
Condition = Callable[[Scene], bool]
HARMLESS: dict[Event, Condition] = {}
HARMFUL: dict[Event, Condition] = {}


def event(table: dict[Event, Condition], *conditions: Condition) -> Callable[[Event], Event]:
    def register(happen: Event) -> Event:
        table[happen] = lambda scene: all(holds(scene) for holds in conditions)
        return happen
    return register


def takes_binaries(scene: Scene) -> bool:
    return scene.project.guide != "upload"


def is_for_pgo(scene: Scene) -> bool:
    return scene.project.purpose == "pgo"


def is_by_clang(scene: Scene) -> bool:
    return not scene.project.is_rust


def has_library_files(scene: Scene) -> bool:
    """Whether a shared library writes files of its own."""
    return any(shard.writers == {"libplugin.so"} for shard in scene.shards.values())


def has_whole_files(scene: Scene) -> bool:
    """In continuous mode, a file ends in padding that LLVM can do without."""
    return not scene.project.is_continuous


def choose_training(project: Project, random: Random) -> tuple[Training, list[str]]:
    """The harmless events that come before the programs run, and their names."""
    training, choice = project.training, random.random()
    if choice < 0.3:
        # A pool of several processes has the call targets of one only, since addresses differ.
        loses_targets = project.purpose == "pgo" and project.sources.has_indirect_calls
        may_pool = not (loses_targets or project.guide == "upload" or project.is_continuous)
        pattern = random.choice(["%p", "%p-%m", *["%m", "%3m"] * may_pool])
        return replace(training, pattern=project.pattern(f"{pattern}.profraw")), [pattern]
    if choice < 0.4:
        longer = tuple(100 * rounds for rounds in training.rounds) * 2
        return replace(training, rounds=longer), ["longer_training"]
    if choice < 0.5:
        return replace(training, rounds=(1, *training.rounds)), ["idle_run"]
    return training, []


# The harmless events, in the order in which they can follow each other.

@event(HARMLESS, takes_binaries, is_by_clang)
def relink(scene: Scene) -> None:
    assert isinstance(scene.build, ClangBuild)
    scene.binaries = scene.build.relinked()
    scene.options.append("--allow-other-builds")


@event(HARMLESS, takes_binaries)
def stripped_copy(scene: Scene) -> None:
    """Beside the binary, or in its place."""
    folder = empty_folder(scene.project.folder / "stripped")
    name = scene.random.choice(list(scene.binaries))
    write_files(folder, {name: scene.binaries[name]})
    call(folder, "strip", name)
    scene.binaries[name + scene.random.choice(["", ".stripped"])] = (folder / name).read_bytes()


@event(HARMLESS)
def other_order(scene: Scene) -> None:
    """And in folders, as from several machines."""
    names = scene.random.sample(list(scene.shards), len(scene.shards))
    scene.shards = {f"machine{number % 3}/{number}.profraw": scene.shards[name]
                    for number, name in enumerate(names)}
    scene.clean_shards = dict(scene.shards)


@event(HARMLESS)
def more_shards(scene: Scene) -> None:
    shards = dict(scene.shards)
    for machine in range(scene.random.randint(1, 3 if scene.project.guide == "upload" else 12)):
        scene.add_harmless(f"more{machine}-", shards)


@event(HARMLESS)
def program_without_functions(scene: Scene) -> None:
    binary, shards = scene.project.clang.bystander("testless", scene.training.pattern)
    scene.add_harmless("testless-", shards)
    if scene.random.random() < 0.5:
        scene.binaries["testless"] = binary
        if scene.project.gate.writes_report:  # which then lists its unused function
            scene.clean_binaries["testless"] = binary


@event(HARMLESS)
def build_script(scene: Scene) -> None:
    """One that ran after the folder was emptied, and so is given as a binary."""
    scene.add_bystander("generator", scene.training.pattern)


@event(HARMLESS)
def launcher(scene: Scene) -> None:
    scene.add_harmless("launcher-", scene.project.clang.bystander("launcher", "%p.profraw")[1])


@event(HARMLESS, has_whole_files)
def forking_server(scene: Scene) -> None:
    """With the file name that the guide gives."""
    scene.add_bystander("server", scene.project.recipe.pattern)


# The harmful events. A run has one at most, so that it has one true cause.

def choose_edit(scene: Scene, *edits: Edit) -> Edit:
    """A Rust project keeps to one of them, since each costs a whole build."""
    return (Random(scene.project.sources.seed) if scene.project.is_rust
            else scene.random).choice(edits)


@event(HARMFUL, takes_binaries)
def shard_of_earlier_build(scene: Scene) -> None:
    edit = choose_edit(scene, Edit.BRANCH, Edit.CONSTANT, Edit.CONSTANT)
    earlier = scene.project.build(edit)
    replaced = {name for name, binary in earlier.binaries.items()
                if scene.build.binaries.get(name) != binary}
    name, shard = scene.random.choice([
        (name, shard) for name, shard in earlier.shards(scene.training).items()
        if shard.writers & replaced and has_functions(shard.data)])
    scene.add_harmful(Cause.OTHER_BUILD, {name: shard})


@event(HARMFUL, takes_binaries)
def edit_after_training(scene: Scene) -> None:
    edit = choose_edit(scene, Edit.BRANCH, Edit.UNRUN, Edit.RENAME, Edit.ADDITION)
    scene.blame(Cause.OTHER_BUILD, scene.rebuild(edit))


def let_functions_decide(scene: Scene, edit: Edit, cause: Cause) -> None:
    """For the shards of the earlier revision, or for their sum."""
    outdated = scene.rebuild(edit)
    scene.options += ["--max-stale", "0"]
    if scene.random.random() < 0.5:
        scene.options.append("--allow-other-builds")
    else:
        outdated = {"sum.profraw"}
        scene.shards = {"sum.profraw": Shard(scene.merged_by_llvm())}
    scene.blame(cause, outdated)


@event(HARMFUL, takes_binaries)
def stale_function(scene: Scene) -> None:
    let_functions_decide(scene, choose_edit(scene, Edit.BRANCH, Edit.UNRUN, Edit.RENAME),
                         Cause.STALE)


@event(HARMFUL, takes_binaries, is_for_pgo, is_by_clang)
def other_source_path(scene: Scene) -> None:
    let_functions_decide(scene, Edit.PATH, Cause.SOURCE_PATH)


@event(HARMFUL, lambda scene: scene.project.is_rust)
def other_cargo_settings(scene: Scene) -> None:
    let_functions_decide(scene, Edit.SETTINGS, Cause.RUST_HASHES)


def pools_that_can_be_lost(scene: Scene) -> list[str]:
    """The binaries whose files hold functions, and are not the only ones."""
    return [name for name in scene.build.binaries
            if (files := scene.written_by(name)) and files != set(scene.shards)
            and all(has_functions(scene.shards[file].data) for file in files)]


@event(HARMFUL, takes_binaries, lambda scene: bool(pools_that_can_be_lost(scene)))
def lost_pool(scene: Scene) -> None:
    for name in scene.written_by(scene.random.choice(pools_that_can_be_lost(scene))):
        del scene.shards[name]
    scene.blame(Cause.LOST, set())


@event(HARMFUL, takes_binaries, has_library_files)
def library_not_given(scene: Scene) -> None:
    del scene.binaries["libplugin.so"]
    if scene.project.gate.writes_report:  # which is only of the binaries that are given
        del scene.clean_binaries["libplugin.so"]
    scene.blame(Cause.NOT_GIVEN, scene.written_by("libplugin.so"))


@event(HARMFUL, takes_binaries, has_library_files)
def library_not_instrumented(scene: Scene) -> None:
    """The optimised library is given, and nothing else."""
    assert isinstance(scene.build, ClangBuild)
    scene.binaries = {"libplugin.so": scene.build.uninstrumented_library()}
    scene.blame(Cause.NOT_INSTRUMENTED, set(scene.shards))


@event(HARMFUL, has_whole_files)
def cut_file(scene: Scene) -> None:
    """Not between two profiles of one file, which leaves a sound file."""
    name = scene.random.choice(list(scene.shards))
    data = scene.shards[name].data
    size = scene.random.choice([size for size in range(8, len(data) - 8)
                                if RAW_MAGIC not in data[max(size - 8, 1):size + 16]])
    scene.shards[name] = replace(scene.shards[name], data=data[:size])
    scene.blame(Cause.CUT, {name})


@event(HARMFUL)
def other_kind_of_profile(scene: Scene) -> None:
    if scene.random.random() < 0.3:
        shards = {"samples.profraw": Shard(b"main:100:1\n 1: 100\n")}
    else:
        shards = scene.project.clang_of_other_kind.bystander("generator", "%m.profraw")[1]
    scene.add_harmful(Cause.OTHER_KIND, shards)


@event(HARMFUL, has_whole_files)
def forked_writers(scene: Scene) -> None:
    """Workers append to their parent's %p file, a buffer at a time. Here they always collide."""
    scene.add_bystander("server", "%m.profraw")
    profile, = (scene.shards[name].data for name in scene.written_by("server"))
    first = 4096 * scene.random.randint(1, (len(profile) - 1) // 4096)
    mixed = profile[:first] + profile + profile[first:] + profile * scene.random.randint(0, 2)
    scene.add_harmful(Cause.FORKED, {"workers.profraw": Shard(mixed)})


def has_majority(scene: Scene) -> bool:
    """Whether an odd file is outnumbered in each function."""
    return is_for_pgo(scene) and all(len(scene.written_by(name)) > 2 for name in scene.binaries)


@event(HARMFUL, has_majority)
def odd_upload(scene: Scene) -> None:
    """A sound text profile of one of the project's functions, with something odd about it."""
    records = re.findall(r"^(.+\n)# Func Hash:\n(\d+\n)# Num Counters:\n\d+\n# Counter Values:\n"
                         r"([\d\n]+?\n)((?:#.*\n(?:.+\n)*)?)$",
                         scene.merged_by_llvm("--text").decode(), re.M)
    with_sites = [record for record in records if record[3]]
    # A bound on the share is for a service, and a binary shows another shape as stale.
    causes = [Cause.MARK, Cause.HUGE, *[Cause.SITES] * bool(with_sites),
              *[Cause.SHARE, Cause.SHAPE] * (not takes_binaries(scene))]
    cause = scene.random.choice(causes)
    odd = scene.random.choice(with_sites if cause == Cause.SITES else records)
    text = ":ir\n"
    for record in records:
        name, checksum, counters, values = record
        counts = ["1"] * len(counters.split())
        if record == odd:
            counts[0] = str({Cause.MARK: 2**64 - 1, Cause.HUGE: 2**62,
                             Cause.SHARE: 10**11}.get(cause, 1))
            counts += ["1"] * (cause == Cause.SHAPE)
            values = "" if cause == Cause.SITES else values
        text += f"{name}{checksum}{len(counts)}\n" + "\n".join(counts) + f"\n{values}\n"
    scene.options += ["--max-share=50"] * (cause == Cause.SHARE)
    scene.add_harmful(cause, {"odd.profraw": Shard(text.encode())})


def stage(project: Project, random: Random) -> tuple[Scene, list[str]]:
    """A run of the project, and the names of the events in it."""
    training, names = choose_training(project, random)
    scene = Scene(project, random, training)

    def possible(table: dict[Event, Condition]) -> list[Event]:
        return [happen for happen, applies in table.items() if applies(scene)]

    if random.random() < 0.55:
        events = [random.choice(possible(HARMFUL))]
        if random.random() < 0.1:
            events.append(launcher)
    else:
        events = [happen for happen in possible(HARMLESS) if random.random() < 0.2]
    for happen in events:
        happen(scene)
    if scene.at_fault and random.random() < 0.5 and scene.at_fault < set(scene.shards):
        scene.options += ["--allow-refused", str(len(scene.at_fault))]
    return scene, names + [happen.__name__ for happen in events]
