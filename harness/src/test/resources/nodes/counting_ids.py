"""A node for unique-ids. With the argument "bug", its ids lack its name."""
import json
import sys

for count, line in enumerate(sys.stdin):
    message = json.loads(line)
    body = message["body"]
    name = "" if sys.argv[1] == "bug" else message["dest"]
    reply = {"type": body["type"] + "_ok", "in_reply_to": body["msg_id"], "id": [name, count]}
    print(json.dumps({"src": message["dest"], "dest": message["src"], "body": reply}), flush=True)
