"""Times banditcheck beside its peers and prints the table of targets. `benches/targets.sh` runs it.

Memory is read from /proc, so this needs Linux.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import peers
from peers import Array, Instance

HORIZON = 100_000
REPEATS = 5
SETTINGS = {"lambda": peers.LAMBDA, "noise": peers.NOISE, "delta": peers.DELTA, "norm": peers.NORM}


@dataclass(frozen=True)
class Timing:
    cpu: float
    wall: float
    regret: float


Work = Callable[[], Timing]


def save(instance: Instance, path: Path) -> Path:
    noise = {"kind": "gaussian", "sd": peers.NOISE}
    path.write_text(
        json.dumps(
            {"arms": instance.arms.tolist(), "means": instance.means.tolist(), "noise": noise}
        )
    )
    return path


def command(
    path: Path, policy: str = "oful", horizon: int = HORIZON, runs: int = 1, threads: int = 1
) -> list[str]:
    sizes = [f"--horizon={horizon}", f"--runs={runs}", f"--threads={threads}"]
    settings = [f"--set={key}={value}" for key, value in SETTINGS.items() if policy == "oful"]
    return [
        sys.argv[1],
        "simulate",
        str(path),
        f"--policy={policy}",
        "--format=json",
        *sizes,
        *settings,
    ]


def ours(words: list[str]) -> Work:
    """The whole process is timed: starting, reading the instance and drawing the noise too."""

    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def work() -> Timing:
        cpu, wall = children(), time.perf_counter()
        output = subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout
        cpu, wall = children() - cpu, time.perf_counter() - wall
        return Timing(cpu, wall, json.loads(output)["policies"][0]["regret"]["mean"])

    return work


def theirs(
    play: Callable[[Array, Array, Array], float], instance: Instance, rounds: int = HORIZON
) -> Work:
    """Only the loop is timed, once compiled, and scaled up to the full horizon."""
    noise = peers.NOISE * np.random.default_rng(1).standard_normal(rounds)
    play(instance.arms, instance.means, noise[:2])

    def work() -> Timing:
        cpu, wall = time.process_time(), time.perf_counter()
        regret = play(instance.arms, instance.means, noise)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        return Timing(cpu * HORIZON / rounds, wall * HORIZON / rounds, regret)

    return work


def race(*works: Work) -> list[Timing]:
    """The best time of each. They take turns, so that a busy spell slows all alike."""
    laps = [[work() for work in works] for _ in range(REPEATS)]
    return [
        Timing(min(t.cpu for t in timings), min(t.wall for t in timings), timings[0].regret)
        for timings in zip(*laps, strict=True)
    ]


def peak_megabytes(words: list[str]) -> float:
    """Polled, since the peak that `wait` reports starts from this process's own."""
    peak = 0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                peak = int(
                    Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
                )
            time.sleep(0.001)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return peak * 1024 / 1e6


def row(
    work: str, detail: str, figure: float, unit: str, least: float = 0, most: float = np.inf
) -> None:
    target = f"≥ {least}" if least else f"≤ {most}"
    verdict = "met" if least <= figure <= most else "MISSED"
    result = f"{figure:.{2 if figure < 100 else 0}f}{unit}"
    print(f"| {work} | {detail} | {result} | {target}{unit} | {verdict} |", flush=True)


def versus(work: str, our: Timing, their: Timing, least: float, same_policy: bool = True) -> None:
    if same_policy and abs(our.regret / their.regret - 1) > 0.25:
        sys.exit(f"{work}: regrets of {our.regret} and {their.regret} are not the same work")
    detail = f"{1e6 * our.cpu / HORIZON:.3g} against {1e6 * their.cpu / HORIZON:.4g} µs a round"
    row(work, detail, their.cpu / our.cpu, "×", least=least)


def main(folder: Path) -> None:
    cube, sphere = peers.cube(), peers.sphere()
    on_cube, on_sphere = save(cube, folder / "cube.json"), save(sphere, folder / "sphere.json")
    print("| Work | Measured | Result | Target | |\n|---|---|---|---|---|")

    libraries = theirs(peers.contextualbandits, cube, 2000), theirs(peers.mabwiser, cube, 200)
    our, numba, contextualbandits, mabwiser = race(
        ours(command(on_cube)), theirs(peers.numba_oful, cube), *libraries
    )
    versus("OFUL on the cube, against Numba", our, numba, 8)
    versus("The same, against contextualbandits", our, contextualbandits, 150, same_policy=False)
    versus("The same, against MABWiser", our, mabwiser, 150, same_policy=False)
    our, numba = race(ours(command(on_sphere)), theirs(peers.numba_oful, sphere))
    versus("OFUL on the sphere, against Numba", our, numba, 1.5)
    loops = (theirs(partial(peers.numba_ucb1, tuned=tuned), cube) for tuned in (False, True))
    our, numba, tuned = race(ours(command(on_cube, "ucb1")), *loops)
    versus("UCB1 on the cube, against Numba with its own argmax", our, numba, 5)
    versus("The same, against Numba with a vectorised argmax", our, tuned, 5)

    one, two = race(*(ours(command(on_cube, runs=64, threads=threads)) for threads in (1, 2)))
    row(
        "Two threads against one, 64 runs",
        f"{two.wall:.2f} against {one.wall:.2f} s",
        one.wall / two.wall,
        "×",
        1.8,
    )

    many = save(peers.cube(10_000), folder / "many.json")
    base, *scaled = race(
        ours(command(on_cube)), ours(command(many)), ours(command(on_cube, horizon=10 * HORIZON))
    )
    for what, timing in zip(("arms", "horizon"), scaled, strict=True):
        detail = f"{1e3 * timing.cpu:.0f} against {1e3 * base.cpu:.0f} ms"
        row(f"Time with ten times the {what}", detail, timing.cpu / base.cpu, "×", most=11)

    short, long = (
        peak_megabytes(command(on_cube, horizon=horizon)) for horizon in (HORIZON, 100 * HORIZON)
    )
    row(
        "Memory with 100 times the horizon",
        f"{long:.1f} against {short:.1f} MB",
        long / short,
        "×",
        most=1.1,
    )
    large = save(peers.cube(100_000, 50), folder / "large.json")
    detail = f"from {large.stat().st_size / 1e6:.0f} MB of JSON"
    row("Memory at 100,000 arms, d = 50", detail, peak_megabytes(command(large)), " MB", most=200)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
