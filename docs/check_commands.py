#!/usr/bin/env python3
"""Runs the manual's commands as a reader would, and checks the output that it quotes.

Each page's `sh` blocks run in order, in a fresh copy of the checkout. Run `mvn install` first.

    ```sh exit=1            the block must end with this status, by default 0
    ```sh skip="reason"     the block is not run

A `text` block right after one quotes a part of what it prints. There `...` stands for any text, or
alone on a line for any lines. Spacing, blank lines and durations may differ.
"""

import argparse
import difflib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^ *```(?P<language>\w*)(?P<notes>.*)\n(?P<body>(?:.*\n)*?) *```$", re.MULTILINE)
NOTES = re.compile(r'(?: exit=(?P<status>\d+)| skip="(?P<reason>[^"]+)")?')
DURATION = re.compile(r"\d[\d.,]* (?:ns|µs|ms|s)\b")
OTHER_LANGUAGES = {"java", "json", "xml", "text"}
GAP = "..."
TIME_LIMIT_SECONDS = 600


class Mismatch(Exception):
    """The manual says something that is not so."""


def copy_checkout(folder):
    """Copies the files that a clone has. The copy shares the checkout's launcher and its build."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file() and name != "beforehand":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    for name in ("beforehand", "harness/target"):
        (folder / name).symlink_to(ROOT / name)


def run(commands, folder):
    """The exit status and all the output of a block."""
    with subprocess.Popen(
        ["bash", "-ec", commands],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as shell:
        try:
            output, _ = shell.communicate(timeout=TIME_LIMIT_SECONDS)
        except BaseException:
            os.killpg(shell.pid, signal.SIGTERM)
            raise
    without_colours = re.sub(r"\x1b\[[\d;]*m", "", output)
    return shell.returncode, without_colours.replace(f"{folder}/", "")


def lines_of(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def normalised(line):
    return DURATION.sub("TIME", " ".join(line.split()))


def line_matches(quoted, printed):
    parts = (re.escape(part.strip()) for part in normalised(quoted).split(GAP))
    return re.fullmatch(".*".join(parts), normalised(printed)) is not None


def passages(quote):
    """The runs of lines between the gaps of a quote."""
    return [lines_of(part) for part in re.split(r"(?m)^ *\.\.\.$", quote) if part.strip()]


def is_printed(quote, output):
    printed = lines_of(output)
    start = 0
    for passage in passages(quote):
        while not all(map(line_matches, passage, printed[start:])):
            start += 1
        start += len(passage)
    return start <= len(printed)


def most_alike(quoted, printed, start):
    """Which printed line, from this one on, is most like the quoted one."""

    def likeness(index):
        words = (re.findall(r"[^\W\d]+|\d+|\*", line) for line in (quoted, printed[index]))
        return line_matches(quoted, printed[index]), difflib.SequenceMatcher(None, *words).ratio()

    return max(range(start, len(printed)), key=likeness)


def rewritten(quote, output):
    """A quote of the printed lines that are most like its passages. Lines that still match are kept."""
    printed = lines_of(output)
    chosen = set()
    for passage in passages(quote) if printed else []:
        first = most_alike(passage[0], printed, 0)
        chosen.update(range(first, most_alike(passage[-1], printed, first) + 1))
    old = [line for passage in passages(quote) for line in passage]
    lines = []
    for index in sorted(chosen):
        if lines and index - 1 not in chosen:
            lines.append(GAP)
        lines.append(next((line for line in old if line_matches(line, printed[index])), printed[index]))
    return "".join(line + "\n" for line in lines)


def check_block(block, quote, folder, update):
    """Runs a block, unless it says why not, and returns its quote as that should be."""
    notes = NOTES.fullmatch(block["notes"])
    if block["language"] != "sh" or not notes:
        raise Mismatch('a block must be sh, sh exit=N, sh skip="reason", ' + ", ".join(sorted(OTHER_LANGUAGES)))
    if notes["reason"]:
        if quote:
            raise Mismatch("output is quoted of a command that is not run")
        return quote
    status, output = run(block["body"], folder)
    if status != int(notes["status"] or 0):
        raise Mismatch(f"the exit status is {status}, after this output:\n{output}")
    if is_printed(quote, output):
        return quote
    if not update:
        raise Mismatch(f"it quotes\n{quote}but this was printed (--update rewrites the quote):\n{output}")
    return rewritten(quote, output)


def check_page(page, update):
    """Prints how each block fared, and returns whether all were right."""
    text = page.read_text(encoding="utf-8")
    blocks = list(BLOCK.finditer(text))
    rewrites = []
    passed = True
    with tempfile.TemporaryDirectory(prefix="beforehand manual ") as temporary:
        folder = Path(temporary).resolve()
        for block, after in zip(blocks, blocks[1:] + [None]):
            if block["language"] in OTHER_LANGUAGES:
                continue
            if not any(folder.iterdir()):
                copy_checkout(folder)
            is_quoted = after and after["language"] == "text" and text[block.end() : after.start()].isspace()
            quote = after["body"] if is_quoted else ""
            line = text.count("\n", 0, block.start()) + 1
            place = f"{os.path.relpath(page)}:{line}"
            began = time.monotonic()
            try:
                right = check_block(block, quote, folder, update)
            except Mismatch as mismatch:
                print(f"{place}: FAILED: {block['body']}{mismatch}", flush=True)
                passed = False
                continue
            if right != quote:
                rewrites.append((after.span("body"), right))
            outcome = "ok" if right == quote else "rewritten"
            print(f"{place}: {outcome} in {time.monotonic() - began:.0f} s{block['notes']}", flush=True)
    for (begin, end), right in reversed(rewrites):
        text = text[:begin] + right + text[end:]
    if rewrites:
        page.write_text(text, encoding="utf-8")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="by default the README and all of docs")
    parser.add_argument("--update", action="store_true", help="rewrite quotes that are out of date")
    arguments = parser.parse_args()
    pages = arguments.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    results = [check_page(page, arguments.update) for page in pages]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
