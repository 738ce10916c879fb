"""Runs the console blocks of docs/getting-started.md in one shell, and expects their output."""

import difflib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+Z|\b([\d.]+(ms|[hms]))+\b")
# These only look, so they can be repeated until the cluster has caught up.
LOOKS = ("muster groups", "muster queue", "muster fit", "muster replay")
PATIENCE_SECONDS = 90
END = "-- the command has ended --\n"


def comparable(output: str) -> list[str]:
    """Without what differs between runs: times, the padding around them, and which twin node."""
    output = re.sub(r"gpu-[12]", "gpu-N", TIME.sub("TIME", output))
    return [" ".join(line.split()) for line in output.splitlines()]


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


def run(shell: subprocess.Popen[str], command: str) -> str:
    assert shell.stdin and shell.stdout
    shell.stdin.write(f"{command}\necho {END}")
    shell.stdin.flush()
    output = ""
    while (line := shell.stdout.readline()) not in (END, ""):
        output += line
    return output


def follow(shell: subprocess.Popen[str], command: str, shown: str) -> None:
    deadline = time.monotonic() + (PATIENCE_SECONDS if command.startswith(LOOKS) else 0)
    output = run(shell, command)
    while comparable(output) != comparable(shown) and time.monotonic() < deadline:
        time.sleep(1)
        output = run(shell, command)
    print(f"$ {command}\n{output}", end="", flush=True)
    if comparable(output) != comparable(shown):
        diff = difflib.unified_diff(comparable(shown), comparable(output), "page", "output")
        sys.exit("\n".join(line.rstrip() for line in diff))


def main() -> None:
    # The page's port may be taken by a Muster that someone is trying out.
    page = (ROOT / "docs/getting-started.md").read_text().replace("127.0.0.1:8484", free_address())
    steps = STEP.findall("".join(BLOCK.findall(page)))
    if not steps:
        sys.exit("The page has no commands.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            ["bash"],
            cwd=ROOT,
            env=os.environ | {"TMPDIR": scratch, "KUBECACHEDIR": scratch},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        ) as shell,
    ):
        try:
            for command, shown in steps:
                follow(shell, command, shown)
        finally:
            os.killpg(shell.pid, signal.SIGKILL)


if __name__ == "__main__":
    main()
