#!/usr/bin/env python3
"""Times Beforehand and Stateright's linearizable-register on the same question, and prints a Markdown table.

Needs a JDK and: cargo install stateright --version 0.31.0 --example linearizable-register
Fails unless both find the register linearizable.
"""
import argparse
import json
import re
import statistics
import sys

from run import ROOT, WORK, measure

SOURCE = ROOT / "benchmarks/src/main/java/dev/beforehand/benchmarks/ForwardedRegister.java"
CLASSES = WORK / "classes"


def beforehand():
    options = "--protocol ForwardedRegister --nodes 3 --requests 2 --budget 0 --json --no-report"
    out, seconds, _ = measure([ROOT / "beforehand", "explore", "--classpath", CLASSES, *options.split()])
    return json.loads(out)["stats"]["states"], seconds


def stateright(program):
    out, seconds, _ = measure([program, "check", "2", "ordered"])
    if 'Discovered "linearizable"' in out:
        sys.exit(f"Stateright found a violation:\n{out}")
    return int(re.search(r"Done\..*unique=(\d+)", out)[1]), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stateright", default="linearizable-register", help="the example's program")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    measure([ROOT / "beforehand", "--version"])
    measure(["javac", "-proc:none", "-cp", ROOT / "harness/target/beforehand.jar", "-d", CLASSES, SOURCE])
    # In turns, so that a change in the machine's speed falls on both.
    sides = zip(*[(beforehand(), stateright(args.stateright)) for _ in range(args.repeats)])
    ours, theirs = ((runs[0][0], statistics.median(seconds for _, seconds in runs)) for runs in sides)
    cells = " | ".join(f"{states:,} states, {seconds:.1f} s" for states, seconds in (ours, theirs))
    print(f"| Beforehand | Stateright | ratio |\n|---|---|---|\n| {cells} | {ours[1] / theirs[1]:.2f} |")


if __name__ == "__main__":
    main()
