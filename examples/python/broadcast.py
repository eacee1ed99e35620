#!/usr/bin/env python3
"""Broadcast by gossip, as a node for: beforehand run --exec COMMAND --workload broadcast"""
import json
import sys
import threading
import time

lock = threading.Lock()
delivered = []
unconfirmed = {}  # For each neighbour, the messages that it is not known to have.


def send(dest, **body):
    print(json.dumps({"src": me, "dest": dest, "body": body}), flush=True)


def gossip():
    for neighbour, messages in unconfirmed.items():
        if messages:
            send(neighbour, type="gossip", messages=sorted(messages))


def deliver(messages, source):
    news = [message for message in messages if message not in delivered]
    delivered.extend(news)
    for neighbour in unconfirmed.keys() - {source}:
        unconfirmed[neighbour].update(news)
    if news:
        gossip()


def resend():
    while True:
        time.sleep(0.2)
        with lock:
            gossip()


threading.Thread(target=resend, daemon=True).start()
for line in sys.stdin:
    request = json.loads(line)
    src, body = request["src"], request["body"]
    kind, answer = body["type"], {}
    with lock:
        if kind == "gossip_ok":
            unconfirmed[src].difference_update(body["messages"])
            continue
        if kind == "init":
            me = body["node_id"]
        elif kind == "topology":
            unconfirmed = {neighbour: set() for neighbour in body["topology"][me]}
        elif kind == "broadcast":
            deliver([body["message"]], src)
        elif kind == "gossip":
            deliver(body["messages"], src)
            answer = {"messages": body["messages"]}
        elif kind == "read":
            answer = {"messages": delivered}
        send(src, type=kind + "_ok", in_reply_to=body.get("msg_id"), **answer)
