#!/usr/bin/env python3
"""Measures start-up and commands per second, in CPU time of the whole process.

Usage: cargo build --release -p tiertale && crates/tiertale/bench/speed.py target/release/tiertale
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

CRATE = Path(__file__).resolve().parent.parent
ROUNDS = 3000
RUNS = 7
STARTS = 50


def cpu_seconds(command, input_path):
    with open(input_path) as commands:
        child = subprocess.Popen(command, stdin=commands, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def enlarge(world, times):
    """Repeats every room, door and thing under new ids."""
    head, *sections = re.split(r"^(rooms:|doors:|things:)\n", world, flags=re.M)
    ids = re.findall(r"^  (\w+):", "".join(sections[1::2]), flags=re.M)
    any_id = re.compile(r"\b(" + "|".join(ids) + r")\b(?![^\[\n]*\])|(?<=between: \[)\w+, \w+")

    def copy(body, number):
        return any_id.sub(lambda found: re.sub(r"\w+", rf"\g<0>_{number}", found[0]), body)

    pairs = zip(sections[::2], sections[1::2])
    return head + "".join(f"{name}\n{body}" + "".join(copy(body, n) for n in range(1, times)) for name, body in pairs)


def main(binary, scratch):
    layered = CRATE / "games/layered"
    larger = scratch / "games/larger"
    shutil.copytree(CRATE / "libraries", scratch / "libraries")
    shutil.copytree(layered, larger)
    (larger / "world.yml").write_text(enlarge((layered / "world.yml").read_text(), 10))

    transcript = (layered / "transcripts/walkthrough.txt").read_text()
    walkthrough = re.findall(r"^> (.*)", transcript, flags=re.M) + ["restart"]
    script = scratch / "commands"
    script.write_text("\n".join(walkthrough * ROUNDS) + "\n")

    games = {"layered": [binary, "play", layered], "ten times larger": [binary, "play", larger]}
    for name, play in games.items():
        output = subprocess.run(play, input=script.read_text(), capture_output=True, text=True)
        if output.stdout.count("*** You have won ***") != ROUNDS or output.stderr:
            sys.exit(f"{name} was not won in every round\n{output.stderr}")

    # The games take turns, so that a busy machine slows both alike.
    starts, runs = {name: [] for name in games}, {name: [] for name in games}
    for times, count, commands in [(starts, STARTS, os.devnull), (runs, RUNS, script)]:
        for _ in range(count):
            for name, play in games.items():
                times[name].append(cpu_seconds(play, commands))

    for name in games:
        start = statistics.median(starts[name])
        each = (statistics.median(runs[name]) - start) / (len(walkthrough) * ROUNDS)
        print(f"{name}: starts in {start * 1e3:.1f} ms; {each * 1e6:.2f} µs a command, {1 / each:,.0f} a second")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
