"""A node for the workload Notes. The node that the argument names tells nobody of its notes."""
import json
import sys

me, others, notes = None, [], 0


def send(to, **body):
    print(json.dumps({"src": me, "dest": to, "body": body}), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    body = message["body"]
    if body["type"] == "init":
        me = body["node_id"]
        others = [node for node in body["node_ids"] if node != me and me != sys.argv[1]]
    elif body["type"] != "count":
        notes += 1
    if body["type"] == "post":
        for node in others:
            send(node, type="posted")
    if "msg_id" in body:
        send(message["src"], type=body["type"] + "_ok", in_reply_to=body["msg_id"], notes=notes)
