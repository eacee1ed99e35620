"""What is timed: each interface that users call, on a small and a large input, with its peer or floor."""
import json
import shlex
import sys
from dataclasses import dataclass, replace
from typing import Callable

import inputs
import peers
from timing import HERE, Checkout, Sample, Unavailable

HOLDS, VIOLATED, UNKNOWN = 0, 1, 3
PROTOCOLS = "lamport,ricart-agrawala,central,lease,timestamp-oracle,state-machine,abd"
# As the launcher has them for a long search.
SEARCH_FLAGS = """-XX:+UseParallelGC -XX:FreqInlineSize=60 -XX:InlineSmallCode=600 -XX:MaxInlineLevel=6
    -XX:PerMethodTrapLimit=0 -XX:PerBytecodeTrapLimit=0 -XX:NewRatio=31""".split()
LOCK_EVENTS = "--event Locked=ok:acquire --event Unlocking=invoke:release".split()


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    ours: Callable[[Checkout], Sample]
    beside: str
    other: Callable[[Checkout], Sample]
    # How often it is measured in a round. Short work needs more for a steady median.
    repeats: int = 1
    # Makes its input, so that `--prepare` can do so beforehand.
    prepare: Callable[[], object] = lambda: None


def empty_jvm(checkout):
    return checkout.java("Floors", "start")


def records(sample):
    return [json.loads(line) for line in sample.out.splitlines() if line.startswith("{")]


def counting(sample, field):
    """With a note of the runs or states that the output of --json has."""
    count = sum(record["stats"][field] for record in records(sample) if "stats" in record)
    return replace(sample, note=f"{count:,} {field}", answer=count if field == "states" else None)


def search(name, command, statuses, repeats=1):
    def ours(checkout):
        return counting(checkout.cli(*command.split(), "--json", statuses=statuses), "runs")
    return Row(name, f"`{command}`", ours, "A JVM that does nothing", empty_jvm, repeats)


def searches():
    yield search("run-small", "run --protocol lamport --faults crash --runs 3000", (VIOLATED,), 3)
    yield search("run-large", "run --protocol ricart-agrawala --faults delay --nodes 5 --runs 10000", (HOLDS,))
    yield search("matrix-small", "matrix --protocol central", (HOLDS,))
    yield replace(search("matrix-large", f"matrix --protocol {PROTOCOLS}", (HOLDS,)), work="`matrix` of seven protocols")
    for protocol in "lamport", "lease", "abd", "raft":
        def warm(part, seconds, protocol=protocol):
            return lambda checkout: checkout.java("WarmSearch", protocol, part, seconds, flags=SEARCH_FLAGS).self_timed()
        yield Row(f"steps-{protocol}", f"10^6 judged events of `{protocol}`, warm, on one thread",
                  warm("search", 3.5), "Only judging them", warm("judge", 0.7))
    for size, runs in ("small", 3000), ("large", 20000):
        command = f"run --protocol lamport --faults delay --runs {runs}"
        yield Row(f"junit-{size}", f"A test's call with no JVM flags: {runs:,} runs of `lamport`",
                  lambda checkout, runs=runs: checkout.java("LibrarySearch", "lamport", "delay", runs),
                  "The launcher", lambda checkout, command=command: checkout.cli(*command.split()))


def explorations():
    def explore(checkout, *options):
        return counting(checkout.cli("explore", *options, "--budget", 0, "--json", "--no-report"), "states")

    for size, clock, repeats in ("small", 6, 3), ("large", 10, 1):
        options = ["--protocol", "lamport-tla", "--nodes", 3, "--set", f"maxClock={clock}"]
        yield Row(f"explore-{size}", f"`explore` of `lamport-tla`, `maxClock={clock}`",
                  lambda checkout, options=options: explore(checkout, *options),
                  "SPIN", lambda _, clock=clock: peers.spin(clock), repeats)
    register = "--protocol ForwardedRegister --nodes 3 --requests 2".split()
    yield Row("explore-register", "`explore` of ABD with three servers",
              lambda checkout: explore(checkout, "--classpath", checkout.classes("ForwardedRegister"), *register),
              "Stateright", lambda _: peers.stateright())


def check(name, work, file, options=(), status=HOLDS, floor="lines", model=None, repeats=1):
    """`check` of the file that `file` makes, beside Porcupine if there is a model, or else a floor."""
    def ours(checkout):
        sample = checkout.cli("check", file(), *options, statuses=(status,))
        verdict = "holds" if status == HOLDS else "violated"
        return replace(sample, note=f"{file().stat().st_size / 1e6:.3g} MB", answer=[verdict])
    if model:
        return Row(name, f"`check` of {work}", ours, "Porcupine", lambda _: peers.porcupine(model, file()), repeats, file)
    beside = "Jackson only tokenising it" if floor == "tokens" else "A JVM only reading its lines"
    return Row(name, f"`check` of {work}", ours, beside,
               lambda checkout: checkout.java("Floors", floor, file(), flags=["-XX:+UseParallelGC"]), repeats, file)


def jepsen(name, model, operations, clients, indeterminate, valid, repeats=1):
    work = f"EDN: {model}, {operations:,} operations, {clients} clients, "
    work += (f"{indeterminate:.0%} indeterminate, " if indeterminate else "") + ("valid" if valid else "invalid")
    # Porcupine decides none of the longest in 4 GB.
    return check(name, work, lambda: inputs.edn(model, operations, clients, indeterminate, valid), ["--model", model],
                 HOLDS if valid else VIOLATED, model=model if operations <= 10**5 else None, repeats=repeats)


def checks(corpus):
    yield jepsen("check-tiny-valid", "cas-register", 4, 2, 0, True, repeats=5)
    yield jepsen("check-tiny-invalid", "cas-register", 4, 2, 0, False, repeats=5)
    yield jepsen("check-edn-small", "cas-register", 10**3, 20, 0, False)
    yield jepsen("check-edn-large", "cas-register", 10**5, 5, 0, False)
    yield jepsen("check-indeterminate-valid", "cas-register", 10**6, 5, 0.01, True)
    yield jepsen("check-indeterminate-invalid", "cas-register", 10**6, 5, 0.01, False)
    yield jepsen("check-mutex-large", "mutex", 10**6, 50, 0.01, False)
    model = ["--model", "cas-register"]
    fields = "--field process=host --field time=@timestamp --field key=mdc.job --field event=message".split()
    pattern = ["--pattern", r"(?<time>\S+) (?<process>\S+) INFO (?<event>\S+) (?<key>.*)"]
    for name, work, make, large, options, floor in (
        ("jsonl", "JSON Lines", inputs.json_lines, 10**6, model, "tokens"),
        ("jepsen-log", "Jepsen's log", inputs.jepsen_log, 10**6, model, "lines"),
        ("shiviz", "ShiViz", inputs.shiviz, 10**6, [], "lines"),
        ("json-log", "a mapped JSON log", inputs.json_log, 10**6, fields + LOCK_EVENTS, "tokens"),
        ("text-log", "a text log", inputs.text_log, 10**6, pattern + LOCK_EVENTS, "lines"),
        ("trace", "a trace in OTLP", inputs.otlp, 200_000, [], "tokens"),
    ):
        for size, events in ("small", 1000), ("large", large):
            yield check(f"check-{name}-{size}", f"{work}, {events:,} events",
                        lambda make=make, events=events: make(events), options, floor=floor)

    def etcd_logs():
        files = sorted(corpus.resolve().glob("**/etcd/*.log")) if corpus else []
        if not files:
            raise Unavailable("needs --corpus")
        return files

    def warm(checkout):
        sample = checkout.java("WarmCheck", "cas-register", *etcd_logs(), flags=["-XX:+UseParallelGC"])
        return replace(sample.self_timed(), note=f"{len(etcd_logs())} files", answer=sample.out.splitlines()[:-1])

    yield Row("check-etcd", "Only checking Porcupine's logs of etcd, warm", warm,
              "Porcupine", lambda _: peers.porcupine("cas-register", *etcd_logs(), warm=True))


def other_subjects():
    for size, runs in ("small", 100), ("large", 3000):
        yield search(f"clock-{size}", f"run --clock hybrid --runs {runs}", (HOLDS,))

        def nodes(threaded, runs=runs):
            options = f"--protocol QueuedRegister --set threaded={threaded} --faults delay --runs {runs}".split()
            return lambda checkout: checkout.cli("run", "--classpath", checkout.classes("QueuedRegister"), *options)
        yield Row(f"threads-{size}", f"{runs:,} runs of threaded nodes", nodes("true"),
                  "The same nodes without threads", nodes("false"))

    mutex = shlex.join([sys.executable, str(HERE.parent / "examples" / "python" / "lamport_mutex.py")])
    for size, runs in ("small", 1), ("large", 4):
        options = f"--workload lock --duration 1s --runs {runs}".split()
        yield Row(f"program-{size}", f"`run --exec` of a mutex in Python, {runs} × 1 s",
                  lambda checkout, options=options: checkout.cli("run", "--exec", mutex, *options),
                  "The runs' own duration", lambda _, runs=runs: Sample(runs, None))

    def routed(checkout, result):
        # No client is ever served, so the run ends with its patience, as unknown.
        options = "--workload register --nodes 2 --runs 1 --duration 3s --patience 1s --no-report".split()
        checkout.cli("run", "--exec", shlex.join([*peers.PING_PONG, str(result)]), *options, statuses=(UNKNOWN,))

    yield Row("program-message", "A message between two Python nodes",
              lambda checkout: peers.one_way(lambda result: routed(checkout, result)),
              "A bare pipe", lambda _: peers.one_way(peers.bare_pipe))

    for size, grants in ("small", 100), ("large", 2000):
        def lock(part, grants=grants):
            def measure(checkout):
                with peers.redis() as address:
                    return checkout.java("RedisLock", address, part, grants)
            return measure
        yield Row(f"service-{size}", f"A lock on Redis: {grants:,} contended grants, each held for up to 1 ms",
                  lock("test"), "One client that only takes and releases it", lock("bare"))


def all_rows(corpus):
    return [*searches(), *explorations(), *checks(corpus), *other_subjects()]
