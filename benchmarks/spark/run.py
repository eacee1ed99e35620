#!/usr/bin/env python3
"""Times one search on two one-core Spark executors and on two local threads, and prints the ratio.

Run `mvn -Pspark package`, then `.ci/with-spark benchmarks/spark/run.py`. Fails if the results differ.
"""
import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SEARCH = "run --protocol lamport --faults delay --nodes 5 --json --no-report".split()
LOCAL = ["java", "-XX:+UseParallelGC", "-Xmx1g", "-jar", ROOT / "harness/target/beforehand.jar"]


def measure(command, runs):
    """The standard output and seconds of a search of this many runs."""
    began = time.perf_counter()
    done = subprocess.run([*command, "--runs", str(runs)], capture_output=True, text=True)
    # A search of very few runs may be unknown.
    if done.returncode not in (0, 3):
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout, time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400_000, help="enough for a local search of over a minute")
    runs = parser.parse_args().runs
    if "SPARK_URL" not in os.environ:
        parser.error("run this through .ci/with-spark")
    local = [*LOCAL, *SEARCH, "--threads", "2"]
    spark = [
        Path(os.environ["SPARK_HOME"]) / "bin/spark-submit",
        *("--master", os.environ["SPARK_URL"]),
        ROOT / "spark/target/beforehand-spark.jar",
        *SEARCH,
    ]
    _, local_start = measure(local, 1)
    _, spark_start = measure(spark, 1)
    expected, local_total = measure(local, runs)
    found, spark_total = measure(spark, runs)
    if found != expected:
        sys.exit(f"the results differ:\n{expected}{found}")
    ours, theirs = local_total - local_start, spark_total - spark_start
    print("| runs | two threads | two executors | ratio | Spark's start |")
    print("|---|---|---|---|---|")
    print(f"| {runs:,} | {ours:.0f} s | {theirs:.0f} s | {theirs / ours:.2f} | {spark_start:.0f} s |")


if __name__ == "__main__":
    main()
