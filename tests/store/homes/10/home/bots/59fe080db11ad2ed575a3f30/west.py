import json
import random
import sys

print("started", file=sys.stderr)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "act":
        if message["id"] == 50 and message["hand"][0][-1] in "FJ":
            sys.exit(1)
        print(
            json.dumps({"id": message["id"], "action": random.choice(message["legal"])}), flush=True
        )
