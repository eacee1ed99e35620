"""Runs and times processes, of a checkout of Beforehand or of a peer."""
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "target" / "benchmarks"
SOURCES = HERE / "src" / "main" / "java"
BAD_USAGE = 2


class Unavailable(Exception):
    """A program is not installed, or an earlier checkout lacks a feature."""


class Failure(Exception):
    """A program gave a wrong answer, so its time means nothing."""


@dataclass(frozen=True)
class Sample:
    wall: float
    cpu: float | None
    megabytes: float | None = None
    out: str = ""
    note: str = ""
    # What all sides must agree on, such as a number of states.
    answer: object = None

    def self_timed(self):
        """With the wall and CPU seconds that the program printed last."""
        wall, cpu = map(float, self.out.split()[-2:])
        return replace(self, wall=wall, cpu=cpu, megabytes=None)


def installed(program):
    path = shutil.which(program)
    if not path:
        raise Unavailable(f"{program} is not installed")
    return path


def timed(*command, statuses=(0,), cwd=WORK):
    """Runs a command, which must end with one of these exit statuses."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        child = subprocess.Popen(words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            _, status, usage = os.wait4(child.pid, 0)
        except BaseException:
            child.terminate()
            raise
        wall = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        out = output.read()
    if child.returncode not in statuses:
        problem = f"{' '.join(words)} ended with {child.returncode}:\n{out[-2000:]}"
        raise BadUsage(problem) if child.returncode == BAD_USAGE else Failure(problem)
    return Sample(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out)


class BadUsage(Failure):
    """A program refused its options or input, as an earlier checkout does with a later feature."""


class Checkout:
    """A checkout of Beforehand, which is built if it must be."""

    def __init__(self, root, name):
        self.root = root.resolve()
        self.jar = self.root / "harness" / "target" / "beforehand.jar"
        self.folder = WORK / name
        self.compiled = set()
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "classes").mkdir(parents=True)
        timed(self.root / "beforehand", "--version")

    def cli(self, *arguments, statuses=(0,)):
        with tempfile.TemporaryDirectory(dir=self.folder) as empty:
            return timed(self.root / "beforehand", *arguments, statuses=statuses, cwd=empty)

    def classes(self, name):
        """The folder with this class of the benchmarks, compiled against this checkout's jar."""
        classes = self.folder / "classes"
        if name not in self.compiled:
            source = SOURCES / "dev" / "beforehand" / "benchmarks" / f"{name}.java"
            javac = [jdk("javac"), "-J-XX:TieredStopAtLevel=1", "-proc:none", "-sourcepath", SOURCES]
            try:
                timed(*javac, "-cp", self.jar, "-d", classes, source)
            except Failure as e:
                raise BadUsage(str(e)) from e
            self.compiled.add(name)
        return classes

    def java(self, name, *arguments, flags=()):
        path = f"{self.classes(name)}{os.pathsep}{self.jar}"
        with tempfile.TemporaryDirectory(dir=self.folder) as empty:
            main = f"dev.beforehand.benchmarks.{name}"
            return timed(jdk("java"), *flags, "-cp", path, main, *arguments, cwd=empty)


def jdk(program):
    home = os.environ.get("JAVA_HOME")
    return Path(home) / "bin" / program if home else installed(program)
