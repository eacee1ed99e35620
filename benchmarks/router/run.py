#!/usr/bin/env python3
"""Times a message between two Python nodes, through Beforehand's router and through a bare pipe.

Arguments, if any, are the command to use in place of ./beforehand.
"""
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
BEFOREHAND = sys.argv[1:] or [HERE.parent.parent / "beforehand"]
NODE = [sys.executable, str(HERE / "ping_pong.py")]
ROUNDS = 3


def routed(result):
    # No client is ever served, so the run ends with its patience, as unknown.
    subprocess.run(
        [*BEFOREHAND, "run", "--exec", shlex.join([*NODE, str(result)]), "--workload", "register",
         "--nodes", "2", "--runs", "1", "--no-report"],
        stdout=subprocess.DEVNULL)


def bare(result):
    pipes = [os.pipe(), os.pipe()]
    nodes = []
    try:
        for me in (0, 1):
            init = {"src": "c0", "body": {"type": "init", "msg_id": 1, "node_id": f"n{me}"}}
            os.write(pipes[me][1], json.dumps(init).encode() + b"\n")
        for me in (0, 1):
            nodes.append(subprocess.Popen([*NODE, result], stdin=pipes[me][0], stdout=pipes[1 - me][1]))
        while not (result.exists() and result.read_text()) and all(node.poll() is None for node in nodes):
            time.sleep(0.1)
    finally:
        for node in nodes:
            node.kill()
            node.wait()


def microseconds(way):
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "nanoseconds"
        way(result)
        if not result.exists():
            sys.exit(f"the {way.__name__} nodes did not finish; is the machine busy?")
        return float(result.read_text()) / 1000


rounds = [(microseconds(routed), microseconds(bare)) for _ in range(ROUNDS)]
router, pipe = (statistics.median(times) for times in zip(*rounds))
print(f"router {router:.0f} us, bare pipe {pipe:.0f} us: {router - pipe:.0f} us more, ratio {router / pipe:.1f}")
