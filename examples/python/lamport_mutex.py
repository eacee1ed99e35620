#!/usr/bin/env python3
"""Lamport's mutex, as a node for: beforehand run --exec COMMAND --workload lock"""
import json
import sys

me, peers = None, []
seen = 0        # how many lines this node has taken
clock = 0       # its Lamport clock
requests = {}   # the stamp of each node's open request
heard = {}      # the latest stamp from each peer
waiting = None  # the client's acquire, until it is granted


def send(dest, **body):
    print(json.dumps({"src": me, "dest": dest, "body": {**body, "seen": seen}}), flush=True)


def reply(request, kind):
    send(request["src"], type=kind, in_reply_to=request["body"]["msg_id"])


def tell(nodes, kind):
    """Sends to these nodes in one event, with one stamp."""
    global clock
    clock += 1
    for node in nodes:
        send(node, type=kind, clock=clock)


def may_enter():
    """Rule 5: our request is the oldest, and every peer has sent something later."""
    mine = (requests[me], me)
    oldest = min((stamp, node) for node, stamp in requests.items())
    return oldest == mine and all((heard.get(peer, 0), peer) > mine for peer in peers)


for line in sys.stdin:
    seen += 1
    message = json.loads(line)
    src, body = message["src"], message["body"]
    kind = body["type"]
    if kind == "init":
        me = body["node_id"]
        peers = [node for node in body["node_ids"] if node != me]
        reply(message, "init_ok")
    elif kind == "acquire":  # rule 1
        tell(peers, "REQUEST")
        requests[me], waiting = clock, message
    elif kind == "release":  # rule 3
        del requests[me]
        tell(peers, "RELEASE")
        reply(message, "release_ok")
    else:
        clock = max(clock, body["clock"]) + 1
        heard[src] = body["clock"]
        if kind == "REQUEST":  # rule 2
            requests[src] = body["clock"]
            tell([src], "ACK")
        elif kind == "RELEASE":  # rule 4
            requests.pop(src, None)
    if waiting and may_enter():
        reply(waiting, "acquire_ok")
        waiting = None
