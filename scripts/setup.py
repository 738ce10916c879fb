#!/usr/bin/env python3
"""Installs the pinned tools that a make target needs, and nothing else.

Debian packages go into the system, through sudo. Everything else goes into .tools/ in the
checkout. A component that is already in place costs a few milliseconds.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

import crate_licenses

SCRIPTS = Path(__file__).resolve().parent
TOOLS = SCRIPTS.parent / ".tools"
VENV = TOOLS / "venv"
PINS = tomllib.loads((SCRIPTS / "pins.toml").read_text(encoding="utf-8"))


def say(text: str) -> None:
    print(f"setup: {text}", flush=True)


def run(*command: str | Path, cwd: Path | None = None) -> None:
    """Runs a command quietly, and shows its output only if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}setup: `{' '.join(words)}` failed")


def once(what: str, pins: list[str], install: Callable[[], None]) -> None:
    """Calls `install` unless it has already succeeded for these pins."""
    stamp = TOOLS / "stamps" / hashlib.sha256(" ".join([what, *pins]).encode()).hexdigest()
    if stamp.exists():
        return
    say(f"installing {what}: {', '.join(pins)}")
    install()
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()


def has_debian_package(name: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", name]
    return subprocess.run(query, capture_output=True, text=True, check=False).stdout == "installed"


def apt_as_root(*arguments: str) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", *arguments)


def debian(names: list[str]) -> None:
    if shutil.which("dpkg-query") is None:
        say(f"this is not Debian; expecting the equivalents of: {', '.join(names)}")
        return
    missing = [name for name in names if not has_debian_package(name)]
    if not missing:
        return
    say(f"installing Debian packages: {', '.join(missing)}")
    apt_as_root("update")
    apt_as_root("install", "--yes", "--no-install-recommends", *missing)
    # That may have upgraded system headers, with dates in the past, which Ninja would not notice.
    for stale in (TOOLS.parent / "build").glob("**/*.pch"):
        stale.unlink()


def unpack_debian(prefix: str, names: list[str]) -> None:
    """Puts the packages' files under .tools/, without their dependencies or their services."""
    if shutil.which("apt-get") is None:
        sys.exit(f"setup: this is not Debian, so there is no way to unpack: {', '.join(names)}")
    download = ["apt-get", "download", *names]
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run(download, cwd=folder, capture_output=True, check=False).returncode != 0:
            apt_as_root("update")
            run(*download, cwd=Path(folder))
        (TOOLS / prefix).mkdir(parents=True, exist_ok=True)
        for package in Path(folder).glob("*.deb"):
            run("dpkg-deb", "--extract", package, TOOLS / prefix)


def pip(*arguments: str | Path) -> None:
    if not (VENV / "bin/pip").exists():
        debian(["python3-venv"])
        run(sys.executable, "-m", "venv", VENV)
    run(VENV / "bin/pip", "install", "--no-deps", "--only-binary=:all:", *arguments)


def pypi(pins: list[str]) -> None:
    once("from PyPI", pins, lambda: pip(*pins))


def conda(prefix: str, pins: list[str], *options: str) -> None:
    pypi(PINS["conda-client"])
    installer = (VENV / "bin/python", SCRIPTS / "conda_install.py")
    once("from conda-forge", pins, lambda: run(*installer, *options, TOOLS / prefix, *pins))


def recent_cargo() -> Path:
    """Returns a cargo that has `cargo info`, which downloads a crate without its dependencies."""
    found = shutil.which("cargo")
    if found:
        probe = subprocess.run([found, "info", "--help"], capture_output=True, check=False)
        if probe.returncode == 0:
            return Path(found)
    conda("cargo", PINS["cargo"], "--with-dependencies")
    os.environ["PATH"] = f"{TOOLS / 'cargo/bin'}{os.pathsep}{os.environ['PATH']}"
    return TOOLS / "cargo/bin/cargo"


def unpack_c_api_crate(scratch: Path) -> Path:
    version = PINS["wasmtime"]["version"]
    name = f"wasmtime-c-api-impl-{version}"
    run(recent_cargo(), "info", f"wasmtime-c-api-impl@{version}", cwd=scratch)
    crate = next(crate_licenses.CARGO_HOME.glob(f"registry/cache/*/{name}.crate"))
    if hashlib.sha256(crate.read_bytes()).hexdigest() != PINS["wasmtime"]["crate-sha256"]:
        sys.exit(f"setup: {crate} does not have the checksum in scripts/pins.toml")
    with tarfile.open(crate) as archive:
        archive.extractall(scratch)
    return scratch / name


def unpack_wasmtime() -> None:
    """Lays out a C API release from its makers' wheel (the library) and crate (the headers)."""
    version = PINS["wasmtime"]["version"]
    root = TOOLS / "wasmtime"
    shutil.rmtree(root, ignore_errors=True)
    (root / "lib").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        pip("--target", scratch, f"wasmtime=={version}")
        shutil.copy(next(scratch.glob("wasmtime/*/_libwasmtime.so")), root / "lib/libwasmtime.so")
        shutil.copy(next(scratch.glob("wasmtime-*.dist-info/licenses/LICENSE")), root)
        script = unpack_c_api_crate(scratch) / "cmake/install-headers.cmake"
        run("cmake", f"-DCMAKE_INSTALL_PREFIX={root}", "-P", script)


def gather_crate_licenses() -> None:
    pins = PINS["wasmtime"]
    with tempfile.TemporaryDirectory() as folder:
        root = unpack_c_api_crate(Path(folder))
        text = crate_licenses.gather(recent_cargo(), root, pins["std-crates"], pins["stand-ins"])
    (TOOLS / "crates/licenses/crates.txt").write_text(text, encoding="utf-8")


def install(name: str) -> None:
    component = PINS["components"][name]
    if os.environ.get(component.get("unless", "")):
        return
    if "debian" in component:
        debian(component["debian"])
    if "pypi" in component:
        pypi(component["pypi"])
    if "conda" in component:
        options = ["--with-dependencies"] if component.get("with-dependencies") else []
        conda(name, component["conda"], *options)
    if unpacked := component.get("debian-unpacked"):
        once("from Debian, unpacked", unpacked, lambda: unpack_debian(name, unpacked))
    if name == "wasmtime":
        once("wasmtime's C API", [PINS["wasmtime"]["version"]], unpack_wasmtime)
    if name == "crates":
        pins = [PINS["wasmtime"]["version"], *PINS["wasmtime"]["std-crates"]]
        once("the licences of wasmtime's crates", pins, gather_crate_licenses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("components", nargs="+", choices=PINS["components"])
    for name in parser.parse_args().components:
        install(name)


if __name__ == "__main__":
    main()
