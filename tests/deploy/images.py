"""What a container runs from. Each is run by bubblewrap, with a read-only root and not as root."""

import json
import unittest
from dataclasses import dataclass
from pathlib import Path

from cluster import ROOT, run, scratch


@dataclass(frozen=True)
class Image:
    mounts: list[str | Path]
    entrypoint: list[str | Path]
    env: dict[str, str]
    user: str = "65532"

    def command(self, *options: str | Path) -> list[str | Path]:
        """The command that runs the entry point, with those further options of bubblewrap."""
        return [
            *("bwrap", "--unshare-user", "--uid", self.user, "--die-with-parent", "--clearenv"),
            *(word for variable in self.env.items() for word in ("--setenv", *variable)),
            *self.mounts,
            *("--proc", "/proc", "--dev", "/dev", *options, "--remount-ro", "/"),
            *self.entrypoint,
        ]


def archive() -> Path:
    archives = list(ROOT.glob("build/muster-*-image.tar"))
    assert len(archives) == 1, "run `make image` first"
    return archives[0]


def unpack(test: unittest.TestCase) -> tuple[Image, Path]:
    """The image of `make image`, and the folder of its files."""
    folder = scratch(test)
    source = f"docker-archive:{archive()}"
    run("skopeo", "copy", "--dest-compress-level=1", source, f"oci:{folder}/oci:a")
    root = folder / "root"
    run("umoci", "raw", "unpack", "--rootless", "--image", f"{folder}/oci:a", root)
    config = json.loads(run("skopeo", "inspect", "--config", source))["config"]
    env = dict(variable.split("=", 1) for variable in config["Env"])
    return Image(
        ["--bind", root, "/"], config["Entrypoint"], env, config["User"].split(":")[0]
    ), root


def of_this_host(program: Path) -> Image:
    """Stands in for an image that has that program."""
    mounts: list[str | Path] = ["--ro-bind", "/", "/", "--tmpfs", "/etc", "--tmpfs", "/var"]
    for folder in (ROOT, program.resolve().parent):  # They may be under /var.
        mounts += ["--ro-bind", folder, folder]
    return Image(mounts, [program], {})
