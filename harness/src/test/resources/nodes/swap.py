"""A register whose every request swaps in a new value, and is answered with the old one."""
import json
import sys

held = None
for line in sys.stdin:
    message = json.loads(line)
    body = message["body"]
    answer = {"type": body["type"] + "_ok", "in_reply_to": body["msg_id"], "value": held}
    held = body.get("value", held)
    print(json.dumps({"src": message["dest"], "dest": message["src"], "body": answer}), flush=True)
