"""Times the refusal of input just past each limit, under a 1 GB cap on memory.

    python3 benches/refusals.py target/release/banditcheck

It needs Linux, and 1.2 GB of room for temporary files.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CAP_BYTES = 10**9
TARGET_SECONDS = 1.0
TABLE = "x,mean\n1,1\n"
SIMULATE = "simulate {} --policy oful --horizon 9"
DEFINE = "list --definition {}"
DENSE = "1 " + " ".join(f"{index}:0.12" for index in range(1, 101)) + "\n"
HEADER = "x," * 100 + "mean\n"
FORMULA = "name = 'deep'\ncondition = '{}'"

# What is too large, the command, and the file: its name, its start, and a part with its repeats.
CASES: list[tuple[str, str, str, str, str, int]] = [
    ("horizon", "simulate {} --policy oful --horizon 1e11", "a.csv", TABLE, "", 0),
    ("runs", SIMULATE + " --runs 1e8", "a.csv", TABLE, "", 0),
    ("arms, CSV", SIMULATE, "a.csv", TABLE, "0.123456,0.654321\n", 10_010_000),
    ("arms, SVMlight", SIMULATE, "a.txt", "", "1 qid:1 1:0.123456 2:0.5\n", 10_010_000),
    ("features", SIMULATE, "a.txt", "1 4000000000:1", "", 0),
    ("arms × features, CSV", SIMULATE, "a.csv", HEADER, "0.123456," * 100 + "1\n", 1_010_000),
    ("arms × features, SVMlight", SIMULATE, "a.txt", "", DENSE, 1_010_000),
    ("features for classify", "classify {}", "a.txt", "", "1 1:1 4096:1\n", 20_000),
    ("a line, CSV", SIMULATE, "a.csv", TABLE, "1," * 500, 500_000),
    ("a line, SVMlight", SIMULATE, "a.txt", "1", " 1:1" * 250, 500_000),
    ("bytes, SVMlight", SIMULATE, "a.txt", "", DENSE, 1_400_000),
    ("bytes, JSON", SIMULATE, "a.json", "", " " * 1000, 270_000),
    ("values, JSON", SIMULATE, "a.json", '{"arms": [', "[" + "0.123456," * 99 + "1],", 290_000),
    ("bytes, TOML", DEFINE, "a.toml", "", "#" * 999 + "\n", 260_000),
    ("a formula's depth", DEFINE, "a.toml", FORMULA.format("-" * 990 + "f <= 1"), "", 0),
]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))


def write(path: Path, start: str, part: str, repeats: int) -> None:
    with path.open("w") as file:
        file.write(start)
        file.writelines([part * 1000] * (repeats // 1000))


def main() -> None:
    program, all_met = sys.argv[1], True
    print("| Past the limit on | File, MB | Seconds | |\n|---|---|---|---|")
    for what, command, name, start, part, repeats in CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            write(path, start, part, repeats)
            arguments = [program, "--threads=2", *(word.format(path) for word in command.split())]
            began = time.perf_counter()
            done = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=cap_memory)
            seconds, size = time.perf_counter() - began, path.stat().st_size / 1e6
        is_refused = done.returncode == 2 and "limit" in done.stderr
        is_met = is_refused and seconds < TARGET_SECONDS
        verdict = "met" if is_met else "MISSED" if is_refused else f"NOT REFUSED: {done.stderr!r}"
        print(f"| {what} | {size:.0f} | {seconds:.2f} | {verdict} |")
        all_met &= is_met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
