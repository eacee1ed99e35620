"""A node for echo, sets and counters, which has a key of its own in the service that its argument names."""
import json
import sys

service = sys.argv[1]
added = []
queued = []


def send(dest, **body):
    print(json.dumps({"src": me, "dest": dest, "body": body}), flush=True)


def receive():
    return queued.pop(0) if queued else json.loads(sys.stdin.readline())


def ask(**body):
    send(service, msg_id=1, **body)
    while (message := json.loads(sys.stdin.readline()))["src"] != service:
        queued.append(message)
    return message["body"]


while True:
    request = receive()
    body, answer = request["body"], {}
    if body["type"] == "init":
        me, nodes = body["node_id"], body["node_ids"]
    elif body["type"] == "echo":
        answer = {"echo": body["echo"]}
    elif body["type"] == "add":
        added.append(body["delta" if sys.argv[2] == "counter" else "element"])
        ask(type="write", key=me, value=added)
    else:
        found = [item for node in nodes for item in ask(type="read", key=node).get("value", [])]
        answer = {"value": sum(found) if sys.argv[2] == "counter" else found}
    send(request["src"], type=body["type"] + "_ok", in_reply_to=body["msg_id"], **answer)
