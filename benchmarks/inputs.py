"""Generates the files that `check` is timed on. Each is made once, and is the same every time."""
import functools
import json
import random
import re
import sys
from collections import deque
from datetime import datetime, timedelta

from timing import HERE, WORK, timed

RECORD = re.compile(r"\{:index (\d+), :time (\d+), :type :(\w+), :process (\d+), :f :(\w+), :value (.*)}")
HOSTS = 8


def cached(extension):
    """Makes a function that writes a path into one that gives the path, named by its arguments."""
    def decorate(write):
        @functools.wraps(write)
        def path_of(*arguments):
            path = WORK / "inputs" / ("-".join(map(str, (write.__name__, *arguments))) + extension)
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                part = path.with_name(path.name + ".part")
                write(part, *arguments)
                part.rename(path)
            return path
        return path_of
    return decorate


@cached(".edn")
def edn(path, model, operations, clients, indeterminate, valid):
    options = f"--model {model} --ops {operations} --clients {clients} --info {indeterminate}".split()
    generator = HERE / "linearizability" / "gen_history.py"
    timed(sys.executable, generator, *options, *([] if valid else ["--invalid"]), "-o", path)


def register_records(events):
    with edn("cas-register", events // 2, 5, 0, True).open() as lines:
        for line in lines:
            yield RECORD.match(line).groups()


@cached(".log")
def jepsen_log(path, events):
    with path.open("w") as out:
        for _, _, kind, process, f, value in register_records(events):
            out.write(f"INFO  jepsen.util - {process}\t:{kind}\t:{f}\t{value}\n")


@cached(".jsonl")
def json_lines(path, events):
    with path.open("w") as out:
        out.write('{"beforehand":1}\n')
        for _, time, kind, process, f, value in register_records(events):
            value = value.replace("nil", "null").replace(" ", ",")
            out.write(f'{{"process":"P{process}","type":"{kind}","f":"{f}","value":{value},"time":{time}}}\n')
        out.write('{"end":true}\n')


def lock_lines(events):
    """The time, host, message and lock of each line of hosts that take turns."""
    draw = random.Random(1)
    now = datetime(2026, 3, 2, 9)
    for _ in range(events // 2):
        host, lock = f"web-{draw.randrange(HOSTS)}", f"job-{draw.randrange(20)}"
        for message in "Locked", "Unlocking":
            now += timedelta(milliseconds=draw.randint(1, 50))
            yield now.isoformat(timespec="milliseconds") + "Z", host, message, lock


@cached(".jsonl")
def json_log(path, events):
    with path.open("w") as out:
        for line in lock_lines(events):
            out.write('{"@timestamp":"%s","level":"INFO","host":"%s","message":"%s","mdc":{"job":"%s"}}\n' % line)


@cached(".txt")
def text_log(path, events):
    with path.open("w") as out:
        for line in lock_lines(events):
            out.write("%s %s INFO %s %s\n" % line)


@cached(".log")
def shiviz(path, events):
    draw = random.Random(1)
    hosts = [f"p{number}" for number in range(HOSTS)]
    clocks = {host: {} for host in hosts}
    inboxes = {host: deque() for host in hosts}
    with path.open("w") as out:
        for number in range(events):
            host = draw.choice(hosts)
            clock = clocks[host]
            clock[host] = clock.get(host, 0) + 1
            if inboxes[host] and draw.random() < 0.8:
                message, sender, stamp = inboxes[host].popleft()
                clock.update({name: max(count, clock.get(name, 0)) for name, count in stamp.items()})
                text = f"received message {message} from {sender}"
            else:
                receiver = draw.choice(hosts)
                inboxes[receiver].append((number, host, dict(clock)))
                text = f"sent message {number} to {receiver}"
            out.write(f"{host} {json.dumps(clock, sort_keys=True, separators=(', ', ':'))}\n{text}\n")


@cached(".json")
def otlp(path, spans):
    """Traces of twenty spans, each in a request of its own, as the Collector's file exporter writes."""
    draw = random.Random(1)
    with path.open("w") as out:
        for number in range(spans):
            trace, place = divmod(number, 20)
            start = 1_772_442_000_000_000_000 + 1_000_000 * number
            span = {"traceId": f"{trace + 1:032x}", "spanId": f"{place + 1:016x}", "name": f"GET /{place}",
                    "startTimeUnixNano": str(start), "endTimeUnixNano": str(start + 500_000)}
            if place:
                span["parentSpanId"] = f"{draw.randint(1, place):016x}"
            service = {"key": "service.name", "value": {"stringValue": f"service-{draw.randrange(HOSTS)}"}}
            request = {"resource": {"attributes": [service]}, "scopeSpans": [{"spans": [span]}]}
            out.write(json.dumps({"resourceSpans": [request]}) + "\n")
