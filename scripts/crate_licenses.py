"""Gathers the licences of the Rust crates that wasmtime's library links. Used by setup.py.

The crate of the C API holds the lock file of its release, so cargo can name and download exactly
those crates. Nothing is compiled.
"""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

CARGO_HOME = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
LICENSE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
The Rust crates in libwasmtime.so. Each one's source is on crates.io, under its name and version.
Where a crate offers a choice of licences, Muster takes none of the GPL's. The text of Apache-2.0,
with the LLVM exception, is also in wasmtime.txt.
"""


def output_of(cargo: Path, *arguments: str, cwd: Path) -> str:
    command = [str(cargo), "--quiet", *arguments]
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout


def downloaded(name: str, version: str) -> Path:
    return next(CARGO_HOME.glob(f"registry/src/*/{name}-{version}"))


def download(cargo: Path, name: str, version: str, scratch: Path) -> Path:
    output_of(cargo, "info", f"{name}@{version}", cwd=scratch)
    return downloaded(name, version)


def stand_in(cargo: Path, name: str, locked: str, offered: str, scratch: Path) -> Path:
    """Returns a copy of the version `offered` that cargo takes for the version `locked`."""
    folder = scratch / name
    shutil.copytree(download(cargo, name, offered, scratch), folder)
    manifest = folder / "Cargo.toml"
    text = manifest.read_text(encoding="utf-8")
    text = text.replace(f'version = "{offered}"', f'version = "{locked}"', 1)
    manifest.write_text(text, encoding="utf-8")
    return folder


def linked_crates(cargo: Path, root: Path, patches: dict[str, Path]) -> set[tuple[str, str]]:
    """The names and versions of what the crate in `root` links on Linux, with every feature."""
    tree = output_of(
        cargo,
        "tree",
        *(f'--config=patch.crates-io.{name}.path="{path}"' for name, path in patches.items()),
        "--all-features",
        "--target=x86_64-unknown-linux-gnu",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        cwd=root,
    )
    return set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))


def describe(title: str, folder: Path) -> str:
    package = tomllib.loads((folder / "Cargo.toml").read_text(encoding="utf-8"))["package"]
    parts = [f"## {title} ({package['license']})\n"]
    if package.get("authors"):
        parts.append(f"By {', '.join(package['authors'])}\n")
    # At any depth, since some crates carry a C library with a licence of its own.
    for file in sorted(folder.rglob("*")):
        name = str(file.relative_to(folder))
        if file.is_file() and file.suffix != ".rs" and LICENSE_FILE.search(name):
            parts.append(f"### {name}\n\n{file.read_text(encoding='utf-8', errors='replace')}")
    return "\n".join(parts)


def gather(cargo: Path, root: Path, of_std: list[str], stand_ins: dict[str, dict[str, str]]) -> str:
    """The licences for the unpacked crate in `root`. pins.toml explains the last two arguments."""
    scratch = root.parent
    patches = {
        name: stand_in(cargo, name, versions["locked"], versions["offered"], scratch)
        for name, versions in stand_ins.items()
    }
    folders = {}
    for name, version in linked_crates(cargo, root, patches):
        if name in patches:
            folders[f"{name} {version}, as in {stand_ins[name]['offered']}"] = patches[name]
        else:
            folders[f"{name} {version}"] = downloaded(name, version)
    for name, version in (pin.split("==") for pin in of_std):
        folders[f"{name} {version}"] = download(cargo, name, version, scratch)
    return "\n".join([PREFACE, *(describe(*crate) for crate in sorted(folders.items()))])
