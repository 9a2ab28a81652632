"""The options that say which reader to run, on which files, and how to judge it."""
from __future__ import annotations

import argparse
import os
from pathlib import Path

from .content import Json
from .judge import Judge, format_of
from .process import Command


def words(text: str) -> list[str]:
    return text.split(",")


def numbers(text: str) -> list[int]:
    """Those of a list such as "5,8-10"."""
    ranges = [word.partition("-") for word in words(text)]
    return [n for first, _, last in ranges for n in range(int(first), int(last or first) + 1)]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def reader_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument
    add("--formats", type=words, metavar="A,B", help="only files of these formats")
    add("--versions", type=numbers, metavar="5,8-10", help="only files of these versions")
    add("--expect", choices=("accept", "reject"), help="only the sound files, or the damaged")
    add("--level", choices=("safe", "strict"), default="strict",
        help="safe lets the reader accept a file that breaks only a strict rule")
    add("--content", choices=("auto", "always", "never"), default="auto",
        help="when to compare the content; auto does if the output starts with {")
    add("--ignore-keys", type=words, default=[], metavar="A,B",
        help="keys of the content that the reader does not keep")
    add("--crash-status", type=numbers, default=[], metavar="N,N",
        help="exit statuses that mean a crash, such as 101 for a panic in Rust")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each file (10)")
    add("--memory", type=positive, default=2048, metavar="MIB", help="for each file (2048)")
    add("-j", "--jobs", type=positive, default=os.cpu_count() or 1, metavar="N",
        help="readers at once (one for each core)")
    return parser


def is_picked(entry: Json, options: argparse.Namespace) -> bool:
    return ((not options.formats or format_of(entry) in options.formats)
            and (not options.versions or entry["version"] in (None, *options.versions))
            and options.expect in (None, entry["expect"]))


def reader_of(options: argparse.Namespace) -> Command:
    return Command(options.command, options.timeout, options.memory << 20, options.crash_status)


def judge_of(suite: Path, options: argparse.Namespace) -> Judge:
    return Judge(suite, options.level, options.content, options.ignore_keys)
