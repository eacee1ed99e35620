"""A key-value and timestamp node with no `seen`. Its argument says who keeps the data:

local    each node for itself
primary  n0, to which the others pass a request as it is, and which answers the client
durable  like primary, with the data in the node's folder
refusing nobody
lin-kv, seq-kv, lww-kv, lin-tso   that service
"""
import json
import os
import sys

mode = sys.argv[1]
file = os.path.join(os.environ["BEFOREHAND_DATA"], "data.json")
data = {}
if os.path.exists(file):
    with open(file) as saved:
        data = json.load(saved)
asked = {}


def send(src, dest, body):
    print(json.dumps({"src": src, "dest": dest, "body": body}), flush=True)


def reply(request, body):
    send(me, request["src"], {**body, "in_reply_to": request["body"]["msg_id"]})


def apply(call):
    if call["type"] == "ts":
        data["ts"] = data.get("ts", 0) + 1
        return {"type": "ts_ok", "ts": data["ts"]}
    # Typed nodes take nothing but integers.
    assert all(type(call[field]) is int for field in call if field != "type"), call
    key = str(call["key"])
    if call["type"] != "write" and key not in data:
        return {"type": "error", "code": 20}
    if call["type"] == "read":
        return {"type": "read_ok", "value": data[key]}
    if call["type"] == "cas" and data[key] != call["from"]:
        return {"type": "error", "code": 22}
    data[key] = call.get("value", call.get("to"))
    return {"type": call["type"] + "_ok"}


for line in sys.stdin:
    message = json.loads(line)
    body = message["body"]
    if body["type"] == "init":
        me = body["node_id"]
        print(me, "has started", file=sys.stderr, flush=True)
        reply(message, {"type": "init_ok"})
    elif "in_reply_to" in body:
        reply(asked.pop(body["in_reply_to"]), body)
    elif mode == "refusing":
        reply(message, {"type": "error", "code": 11, "text": "no leader"})
    elif "-" in mode:
        asked[message["id"]] = message
        send(me, mode, {**body, "msg_id": message["id"]})
    elif mode != "local" and me != "n0":
        send(message["src"], "n0", body)
    else:
        answer = apply(body)
        if mode == "durable":
            with open(file + ".new", "w") as new:
                json.dump(data, new)
            os.replace(file + ".new", file)
        reply(message, answer)
