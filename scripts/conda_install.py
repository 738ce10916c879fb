"""Installs conda-forge packages into a prefix, with no conda client. Run by setup.py."""

import argparse
import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

from rattler import MatchSpec, VirtualPackage, install, solve


def keep_licenses(prefix: Path) -> None:
    """Copies each package's licences out of the download cache, for `cmake --install`."""
    for file in prefix.glob("conda-meta/*.json"):
        record = json.loads(file.read_bytes())
        licenses = Path(record["extracted_package_dir"], "info/licenses")
        if licenses.is_dir():
            shutil.copytree(licenses, prefix / "licenses" / record["name"], dirs_exist_ok=True)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-dependencies", action="store_true")
    parser.add_argument("prefix")
    parser.add_argument("pins", nargs="+")
    arguments = parser.parse_args()

    specs = [MatchSpec(pin) for pin in arguments.pins]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    if not arguments.with_dependencies:
        # What is needed is pinned by name, so nothing unpinned gets in.
        records = [record for record in records if any(spec.matches(record) for spec in specs)]
    await install(records, arguments.prefix, show_progress=False)
    keep_licenses(Path(arguments.prefix))


if __name__ == "__main__":
    asyncio.run(main())
    # The installer's worker threads can crash an interpreter that shuts down around them.
    sys.stdout.flush()
    os._exit(0)
