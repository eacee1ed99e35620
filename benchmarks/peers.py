"""The other programs and the servers that rows need."""
import contextlib
import functools
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from timing import HERE, WORK, Failure, Sample, Unavailable, installed, timed

PING_PONG = [sys.executable, str(HERE / "router" / "ping_pong.py")]
VERDICTS = {"valid": "holds", "invalid": "violated"}
UNDECIDED = 3


@functools.cache
def porcupine_program():
    timed(installed("go"), "build", "-o", WORK / "porcupine", ".", cwd=HERE / "linearizability" / "porcupine")
    return WORK / "porcupine"


def porcupine(model, *files, warm=False):
    """Its whole process, or if warm the sum of each file's median time of checking."""
    options = ["-model", model, "-repeat", 11 if warm else 1]
    sample = timed(porcupine_program(), *options, *files, statuses=(0, UNDECIDED))
    lines = [line.split("\t") for line in sample.out.splitlines()]
    if any(line[1] not in VERDICTS for line in lines):
        raise Unavailable("undecided in 20 s and 4 GB")
    sample = replace(sample, answer=[VERDICTS[line[1]] for line in lines])
    return Sample(sum(float(line[4]) for line in lines) / 1000, None, answer=sample.answer) if warm else sample


@functools.cache
def spin_verifier(max_clock):
    timed(installed("spin"), "-DN=3", f"-DMAXCLOCK={max_clock}", "-a", HERE / "model-checking" / "lamport_variant.pml")
    timed(installed("gcc"), "-O2", "-DSAFETY", "-w", "-o", f"pan{max_clock}", "pan.c")
    return WORK / f"pan{max_clock}"


def spin(max_clock):
    sample = timed(spin_verifier(max_clock), "-n", "-w24")
    if "errors: 0" not in sample.out:
        raise Failure(f"SPIN found an error:\n{sample.out}")
    return replace(sample, answer=int(re.search(r"(\d+) states, stored", sample.out)[1]))


def stateright():
    """Needs: cargo install stateright --version 0.31.0 --example linearizable-register"""
    sample = timed(installed("linearizable-register"), "check", "2", "ordered")
    if 'Discovered "linearizable"' in sample.out:
        raise Failure(f"Stateright found a violation:\n{sample.out}")
    return sample


def one_way(exchange):
    """The time of one message, which the nodes that `exchange` starts write to the file that it is given."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "nanoseconds"
        exchange(result)
        if not result.exists():
            raise Failure("the nodes did not finish; is the machine busy?")
        return Sample(float(result.read_text()) / 1e9, None)


def bare_pipe(result):
    pipes = [os.pipe(), os.pipe()]
    with contextlib.ExitStack() as stack:
        for me in 0, 1:
            init = {"src": "c0", "body": {"type": "init", "msg_id": 1, "node_id": f"n{me}"}}
            os.write(pipes[me][1], json.dumps(init).encode() + b"\n")
            for end in pipes[me]:
                stack.callback(os.close, end)
        nodes = [stack.enter_context(running([*PING_PONG, result], stdin=pipes[me][0], stdout=pipes[1 - me][1]))
                 for me in (0, 1)]
        while not (result.exists() and result.read_text()) and all(node.poll() is None for node in nodes):
            time.sleep(0.1)


@contextlib.contextmanager
def running(command, **streams):
    with subprocess.Popen(command, cwd=WORK, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def redis():
    """The address of a Redis of our own, on loopback."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [installed("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stdout=subprocess.PIPE, text=True) as server:
        if not any("Ready to accept connections" in line for line in server.stdout):
            raise Failure("redis-server did not start")
        yield f"127.0.0.1:{port}"
