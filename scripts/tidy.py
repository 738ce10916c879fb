"""Runs clang-tidy on the named C++ files, as the builds compile them: most a folder at a time."""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

BUILDS = ("build/sanitize", "build/wasi")
# This clang-tidy is newer than the compiler, and cannot read its precompiled headers.
PRECOMPILED = re.compile(r'-Xclang -include(-pch)? -Xclang ("[^"]*"|\S*)')


def sources_of(unit: Path) -> set[Path]:
    if unit.parent.name != "Unity":
        return {unit.resolve()}
    return {Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())}


def commands_for(sources: set[Path]) -> list[dict[str, str]]:
    commands = []
    for build in BUILDS:
        for entry in json.loads(Path(build, "compile_commands.json").read_text()):
            if sources & (compiled := sources_of(Path(entry["file"]))):
                sources = sources - compiled
                commands.append(entry | {"command": PRECOMPILED.sub("", entry["command"])})
    if sources:
        sys.exit(f"No build compiles {min(sources)}")
    return commands


def is_tidy(database: str, unit: str) -> bool:
    # It knows the compiler's WASI target under another name.
    command = ["clang-tidy-22", "--quiet", "--extra-arg=-Wno-deprecated", "-p", database, unit]
    ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode != 0:
        print(ran.stdout, ran.stderr, flush=True)
    return ran.returncode == 0


def main() -> int:
    commands = commands_for({Path(name).resolve() for name in sys.argv[1:]})
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(commands))
        results = list(pool.map(partial(is_tidy, database), (each["file"] for each in commands)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
