"""A semaphore on n0, whose arguments are its permits and the step from one token to the next."""
import json
import sys

permits, step = int(sys.argv[1]), int(sys.argv[2])
holders, waiting, token = set(), [], 1_000_000


def answer(request, **fields):
    body = request["body"]
    reply = {"type": body["type"] + "_ok", "in_reply_to": body["msg_id"], **fields}
    print(json.dumps({"src": request["dest"], "dest": request["src"], "body": reply}), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    kind = message["body"]["type"]
    if kind != "init" and message["dest"] != "n0":
        print(json.dumps({**message, "dest": "n0"}), flush=True)
    elif kind == "acquire":
        waiting.append(message)
    else:
        holders.discard(message["src"])
        answer(message)
    while waiting and len(holders) < permits:
        request = waiting.pop(0)
        holders.add(request["src"])
        token += step
        answer(request, token=token)
