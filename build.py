#!/usr/bin/env python3
"""Set up, build, test and lint msdebug. With no word it only builds."""

import argparse
import re
import sys

from buildtools import (
    bench, clients, example, fuzz, lint, lldb, package, packages, project, sanitize,
)
from buildtools.machine import DEBIAN_NAMES, NATIVE, Machine
from buildtools.steps import BuildError

ACTIONS = {
    "example": "open the example under the debugger",
    "test": "run the tests",
    "lint": "run the linters",
    "bench": "run the benchmarks beside their peers",
    "package": "write an installer and an archive into output/",
    "sanitize": "run the unit tests under the sanitizers",
    "fuzz": "fuzz each parser under the sanitizers",
    "local": "install and download nothing",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="words:\n" + "\n".join(f"  {word:<10}{text}" for word, text in ACTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument(
        "--only", action="append", default=[], metavar="PATTERN",
        help="narrow tests, linted files, benchmarks or fuzzers by a regular expression")
    parser.add_argument(
        "--fuzz-seconds", type=int, default=300, metavar="N", help="the time for each parser")
    parser.add_argument(
        "--target", action="append", default=[], help="build this CMake target instead of all")
    parser.add_argument(
        "--lldb-source", metavar="TARBALL",
        help="take LLDB's source from this llvm-project tarball instead of downloading it")
    parser.add_argument(
        "--arch", choices=DEBIAN_NAMES, default=NATIVE.arch, help="package for this processor")
    arguments = parser.parse_intermixed_args()
    for word in arguments.words:
        if word not in ACTIONS:
            parser.error(f"unknown word '{word}'; choose from {', '.join(ACTIONS)}")
    for pattern in arguments.only:
        try:
            re.compile(pattern)
        except re.error as error:
            parser.error(f"--only takes a regular expression, and '{pattern}' is none: {error}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    words, only = arguments.words, "|".join(arguments.only)
    may_fetch = "local" not in words
    try:
        if may_fetch:
            packages.install_missing()
        lldb.provide(may_fetch, arguments.lldb_source)
        project.build(arguments.target, with_tests="test" in words or "sanitize" in words)
        if "test" in words:
            if may_fetch:
                clients.provide()
            project.test(only)
        if "lint" in words:
            lint.check(only)
        if "bench" in words:
            bench.measure(only, may_fetch)
        if "package" in words:
            machine = Machine(arguments.arch)
            if not machine.is_native:
                package.cross_build(machine, may_fetch, arguments.lldb_source)
            package.make(machine)
        if "sanitize" in words:
            sanitize.check(only, may_fetch)
        if "fuzz" in words:
            fuzz.explore(only, arguments.fuzz_seconds, may_fetch)
        if "example" in words:
            example.open_in_debugger()
    except BuildError as error:
        print(f"build.py: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nbuild.py: interrupted; run it again to carry on", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
