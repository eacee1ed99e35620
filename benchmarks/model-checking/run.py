#!/usr/bin/env python3
"""Times Beforehand and SPIN's compiled verifier on the same system, and prints a Markdown table.

Needs spin and gcc. Fails if the two disagree on the verdict or on the number of states.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "target" / "model-checking"
NODES = 3


def measure(command):
    """The standard output, seconds and peak resident megabytes of a command that must succeed."""
    environment = dict(os.environ, JAVA_OPTS="-Xmx1g")
    began = time.perf_counter()
    child = subprocess.Popen(command, cwd=WORK, env=environment, stdout=subprocess.PIPE, text=True)
    with child.stdout:
        out = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed:\n{out}")
    return out, time.perf_counter() - began, usage.ru_maxrss / 1024


def spin(max_clock):
    out, seconds, megabytes = measure([WORK / f"pan{max_clock}", "-n", "-w24"])
    if "errors: 0" not in out:
        sys.exit(f"SPIN found an error:\n{out}")
    return int(re.search(r"(\d+) states, stored", out)[1]), seconds, megabytes


def beforehand(max_clock):
    options = f"--protocol lamport-tla --nodes {NODES} --set maxClock={max_clock} --budget 0 --json --no-report"
    out, seconds, megabytes = measure([ROOT / "beforehand", "explore", *options.split()])
    return json.loads(out)["stats"]["states"], seconds, megabytes


def compile_verifier(max_clock):
    model = HERE / "lamport_variant.pml"
    measure(["spin", f"-DN={NODES}", f"-DMAXCLOCK={max_clock}", "-a", model])
    measure(["gcc", "-O2", "-DSAFETY", "-w", "-o", f"pan{max_clock}", "pan.c"])


def compare(max_clock, repeats):
    # In turns, so that a change in the machine's speed falls on both.
    ours, theirs = zip(*[(beforehand(max_clock), spin(max_clock)) for _ in range(repeats)])
    counts = {run[0] for run in ours + theirs}
    if len(counts) != 1:
        sys.exit(f"the numbers of states differ: {sorted(counts)}")
    our, their = ([statistics.median(column) for column in zip(*runs)] for runs in (ours, theirs))
    cells = " | ".join(f"{seconds:.2f} s, {megabytes:,.0f} MB" for _, seconds, megabytes in (our, their))
    print(f"| {max_clock} | {counts.pop():,} | {cells} | {our[1] / their[1]:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-clock", type=int, nargs="+", default=[6, 10])
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    measure([ROOT / "beforehand", "--version"])
    print("| maxClock | states | Beforehand | SPIN | ratio |\n|---|---|---|---|---|")
    for max_clock in args.max_clock:
        compile_verifier(max_clock)
        compare(max_clock, args.repeats)


if __name__ == "__main__":
    main()
