#!/usr/bin/env python3
"""Times each interface of Beforehand beside its peer or a floor, and prints a Markdown table.

A ratio is this checkout's time over the other's. The sides take turns, so that a change in the machine's speed
falls on all. A peer that is not installed is left out: Porcupine needs Go, SPIN needs spin and gcc, and a
real service needs redis-server. Generated inputs, about 1.3 GB, stay in target/benchmarks.
"""
import argparse
import fnmatch
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from rows import all_rows
from timing import HERE, WORK, BadUsage, Checkout, Failure, Unavailable


def median(samples):
    def of(field):
        values = [getattr(sample, field) for sample in samples]
        return None if None in values else statistics.median(values)
    return replace(samples[0], wall=of("wall"), cpu=of("cpu"), megabytes=of("megabytes"))


def measure(row, ours, earlier, rounds):
    """For this checkout, the peer and any earlier checkout: the median sample, or why there is none."""
    def before():
        try:
            return row.ours(earlier)
        except BadUsage as e:
            raise Unavailable("not in it") from e

    sides = [lambda: row.ours(ours), lambda: row.other(ours)] + ([before] if earlier else [])
    results = [[] for _ in sides]
    for _ in range(rounds * row.repeats):
        for place, side in enumerate(sides):
            try:
                if isinstance(results[place], list):
                    results[place].append(side())
            except Unavailable as e:
                if place == 0:
                    raise
                results[place] = str(e)
    answers = [sample.answer for result in results if isinstance(result, list) for sample in result]
    if len({repr(answer) for answer in answers if answer is not None}) > 1:
        raise Failure(f"the answers differ: {answers}")
    return [median(result) if isinstance(result, list) else result for result in results]


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def times(sample):
    if isinstance(sample, str):
        return sample
    parts = [duration(sample.wall) + (f" ({duration(sample.cpu)})" if sample.cpu else "")]
    parts += [f"{sample.megabytes:,.0f} MB"] if sample.megabytes else []
    return ", ".join(parts)


def ratios(ours, other):
    if isinstance(other, str):
        return ""
    def ratio(over, under):
        return f"{over / under:.2f}" if over < 10 * under else f"{over / under:.0f}"
    return ratio(ours.wall, other.wall) + (f" ({ratio(ours.cpu, other.cpu)})" if ours.cpu and other.cpu else "")


def cells(row, ours, other, earlier=None):
    work = row.work + (f": {ours.note}" if ours.note else "")
    line = [work, times(ours), f"{row.beside}: {times(other)}", ratios(ours, other)]
    if earlier is not None:
        differs = not isinstance(earlier, str) and earlier.note != ours.note
        line += [times(earlier) + (f", {earlier.note}" if differs else ""), ratios(ours, earlier)]
    return line


def print_line(line):
    print("| " + " | ".join(line) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="rows, in the order to run them, such as 'check-*' (default: all)")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="also time an earlier commit, from its folder")
    parser.add_argument("--rounds", type=int, default=1, help="give the median of this many (default 1)")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="has Porcupine's test data as etcd/*.log")
    parser.add_argument("--prepare", action="store_true", help="only generate the inputs")
    parser.add_argument("--list", action="store_true", help="only list the rows")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if args.against and not (args.against / "beforehand").is_file():
        parser.error(f"{args.against} is no checkout of Beforehand")
    known, rows = all_rows(args.corpus), {}
    for pattern in args.names or ["*"]:
        found = {row.name: row for row in known if fnmatch.fnmatchcase(row.name, pattern)}
        if not found:
            parser.error(f"no row is named {pattern}; see --list")
        rows.update(found)
    if args.list:
        print("\n".join(f"{row.name:28} {row.work}" for row in rows.values()))
        return 0
    WORK.mkdir(parents=True, exist_ok=True)
    for row in rows.values():
        row.prepare()
    if args.prepare:
        return 0
    ours = Checkout(HERE.parent, "this")
    earlier = Checkout(args.against, "earlier") if args.against else None
    heads = ["row", "work", "wall time (CPU), memory", "beside", "ratio"] + (["earlier", "ratio"] if earlier else [])
    print_line(heads)
    print_line(["---"] * len(heads))
    status = 0
    for row in rows.values():
        try:
            print_line([row.name, *cells(row, *measure(row, ours, earlier, args.rounds))])
        except Unavailable as e:
            print_line([row.name, row.work, f"skipped: {e}"])
        except Failure as e:
            print_line([row.name, row.work, "failed"])
            print(f"{row.name}: {e}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, Unavailable) as e:
        sys.exit(str(e))
