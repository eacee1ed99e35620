#!/usr/bin/env python3
"""Times Beforehand and Porcupine on the same histories, and prints Markdown tables.

Needs Go, and a build of Beforehand. The part "warm" also needs --corpus: a folder with
Porcupine's test data as etcd/*.log, kv/c50-ok.txt and kv/c50-bad.txt.
"""
import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "target" / "linearizability"
PEER = WORK / "porcupine"
OURS = {0: "holds", 1: "violated", 3: "unknown"}
THEIRS = {"valid": "holds", "invalid": "violated"}

# model, operations, clients, share of indeterminate operations, valid
WHOLE = [
    ("mutex", 10**5, 5, 0, False),
    ("cas-register", 10**5, 5, 0, False),
    ("cas-register", 10**3, 20, 0, False),
    ("cas-register", 10**3, 20, 0, True),
    ("cas-register", 10**3, 5, 0, False),
]
LARGE = [
    ("mutex", 10**6, 50, 0.01, True),
    ("mutex", 10**6, 50, 0.01, False),
    ("cas-register", 10**6, 5, 0.01, True),
    ("cas-register", 10**6, 5, 0.01, False),
    ("cas-register", 10**3, 20, 0.01, False),
]


def timed(command, heap=None):
    """The exit status, standard output, seconds and peak resident megabytes of a command."""
    environment = dict(os.environ, JAVA_OPTS=f"-Xmx{heap}" if heap else "")
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        out = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, out, time.perf_counter() - start, usage.ru_maxrss / 1024


def generated(model, ops, clients, info, valid):
    file = WORK / f"{model}-{ops}-{clients}-{info}-{'valid' if valid else 'invalid'}.edn"
    if not file.exists():
        command = [sys.executable, HERE / "gen_history.py", "--model", model, "--ops", str(ops)]
        command += ["--clients", str(clients), "--info", str(info)] + ([] if valid else ["--invalid"])
        subprocess.run(command + ["-o", file.with_suffix(".part")], check=True)
        file.with_suffix(".part").rename(file)
    return file


def require(verdict, expected, file):
    if verdict != expected:
        sys.exit(f"{file}: {verdict}, where {expected} was expected")


def warm(corpus):
    print("| histories | Beforehand | Porcupine | ratio |\n|---|---|---|---|")
    jar = ROOT / "harness" / "target" / "beforehand.jar"
    for model, pattern, together in ("cas-register", "etcd/*.log", True), ("kv", "kv/c50-*", False):
        files = sorted(corpus.glob(pattern))
        ours = timed(["java", "-XX:+UseParallelGC", "-cp", jar, HERE / "Warm.java", model, "11", *files])
        theirs = timed([PEER, "-model", model, "-repeat", "11", *files])
        rows = []
        for file, our, their in zip(files, ours[1].splitlines(), theirs[1].splitlines(), strict=True):
            our, their = our.split("\t"), their.split("\t")
            require(our[1], THEIRS[their[1]], file)
            rows.append((f"`{file.relative_to(corpus)}`", float(our[2]), float(their[4])))
        if together:
            rows = [(f"`{pattern}`, all {len(rows)}", sum(r[1] for r in rows), sum(r[2] for r in rows))]
        for name, our, their in rows:
            print(f"| {name} | {our:.1f} ms | {their:.1f} ms | {our / their:.2f} |", flush=True)


def whole(cases, repeats, heap):
    print("| history | Beforehand | Porcupine | ratio |\n|---|---|---|---|")
    for case in cases:
        model, ops, clients, info, valid = case
        file, expected = generated(*case), "holds" if valid else "violated"
        check = [ROOT / "beforehand", "check", file, "--model", model, "--out", WORK / "out"]
        ours = [timed(check, heap) for _ in range(repeats)]
        theirs = [timed([PEER, "-model", model, file]) for _ in range(repeats)]
        require(OURS.get(ours[0][0]), expected, file)
        our, their = (statistics.median(run[2] for run in runs) for runs in (ours, theirs))
        said = theirs[0][1].split("\t")[1]
        if said in THEIRS:
            require(THEIRS[said], expected, file)
            peer = f"{their:.2f} s, {theirs[0][3]:,.0f} MB | {our / their:.2f}"
        else:
            peer = f"undecided {'at 4 GB' if said == 'memout' else 'after 20 s'} |"
        name = f"{model}, {ops:,} operations, {clients} clients, "
        name += (f"{info:.0%} indeterminate, " if info else "") + ("valid" if valid else "invalid")
        print(f"| {name} | {our:.2f} s, {ours[0][3]:,.0f} MB | {peer} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["prepare", "warm", "whole", "large"], nargs="+")
    parser.add_argument("--corpus", type=Path)
    args = parser.parse_args()
    if "warm" in args.part and not args.corpus:
        parser.error("warm needs --corpus")
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["go", "build", "-o", PEER, "."], cwd=HERE / "porcupine", check=True)
    subprocess.run([ROOT / "beforehand", "--version"], check=True, stdout=subprocess.DEVNULL)
    for part in args.part:
        if part == "prepare":
            for case in WHOLE + LARGE:
                generated(*case)
        elif part == "warm":
            warm(args.corpus)
        else:
            whole(*((WHOLE, 3, None) if part == "whole" else (LARGE, 1, "1g")))
        print()


if __name__ == "__main__":
    main()
