"""A lock with leases and tokens, which n0 keeps and which refuses while it is taken.

Its argument is the share of each lease that n0 really honours.
"""
import json
import sys
import time

LEASE_NANOS = 200_000_000
honoured = float(sys.argv[1]) * LEASE_NANOS
holder, ends, token = None, 0, 0

for line in sys.stdin:
    message = json.loads(line)
    client, body = message["src"], message["body"]
    me = message["dest"]
    answer = {"type": body["type"] + "_ok", "in_reply_to": body["msg_id"]}
    if body["type"] != "init" and me != "n0":
        print(json.dumps({**message, "dest": "n0"}), flush=True)
        continue
    if body["type"] == "acquire" and time.monotonic_ns() < ends:
        answer.update(type="error", code=11)
    elif body["type"] == "acquire":
        holder, ends, token = client, time.monotonic_ns() + honoured, token + 1
        answer.update(token=token, lease=LEASE_NANOS)
    elif body["type"] == "release" and holder == client:
        ends = 0
    print(json.dumps({"src": me, "dest": client, "body": answer}), flush=True)
