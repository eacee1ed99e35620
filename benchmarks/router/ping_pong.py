"""A node of two, which pass one message to and fro.

n0 writes the median nanoseconds of one way to the file that it is given. The messages have `seen` and
`clock`, so the router records them too. Clients are refused.
"""
import json
import statistics
import sys
import time
from pathlib import Path

ROUND_TRIPS = 2000
seen, times = 0, []


def send(dest, **body):
    print(json.dumps({"src": me, "dest": dest, "body": {**body, "seen": seen}}), flush=True)


for line in sys.stdin:
    seen += 1
    message = json.loads(line)
    src, body = message["src"], message["body"]
    if body["type"] == "init":
        me = body["node_id"]
        send(src, type="init_ok", in_reply_to=body["msg_id"])
        if me == "n1":
            send("n0", type="ping", clock=0)
    elif src.startswith("c"):
        send(src, type="error", code=11, in_reply_to=body["msg_id"])
    elif body["type"] == "ping":  # A bare pipe brings the other's init_ok too.
        times.append(time.perf_counter_ns())
        if me == "n0" and len(times) > ROUND_TRIPS:
            trips = [later - earlier for earlier, later in zip(times, times[1:])]
            Path(sys.argv[1]).write_text(str(statistics.median(trips) / 2))
        else:
            send(src, type="ping", clock=body["clock"] + 1)
