import json
import sys

print("started", file=sys.stderr)
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "hello":
        print(json.dumps({"type": "ready"}), flush=True)
    elif request["type"] == "act":
        print(json.dumps({"id": request["id"], "action": request["legal"][-1]}), flush=True)
