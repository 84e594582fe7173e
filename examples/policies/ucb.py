"""UCB1, speaking the policy protocol by hand. Its bonus grows with any noise it is told of."""

import json
import math
import sys


def main() -> None:
    pulls: list[int] = []
    totals: list[float] = []
    scale = 1.0
    for line in sys.stdin:
        message = json.loads(line)
        if message["op"] == "start":
            pulls = [0] * len(message["arms"])
            totals = [0.0] * len(pulls)
            params = message["params"]
            scale = params["scale"] * 2 * params.get("noise", 0.5)
            print(json.dumps({"ok": True}), flush=True)
        elif message["op"] == "observe":
            pulls[message["arm"]] += 1
            totals[message["arm"]] += message["reward"]
        else:
            reach = 2 * math.log(max(sum(pulls), 1))
            scores = [
                total / n + scale * math.sqrt(reach / n) if n else math.inf
                for total, n in zip(totals, pulls, strict=True)
            ]
            print(json.dumps({"arm": scores.index(max(scores))}), flush=True)


if __name__ == "__main__":
    main()
