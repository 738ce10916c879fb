"""Fails on a broken link or anchor in Markdown, and on a missing page that other files name."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)]+)\)")
NAMED_PAGE = re.compile(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?")


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """Those that GitHub makes of the page's headings."""
    titles = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def references(file: Path) -> Iterator[tuple[str, Path]]:
    """Each target that the file names, and the folder that it is relative to."""
    if file.suffix == ".md":
        yield from ((link, file.parent) for link in RELATIVE_LINK.findall(prose(file)))
    else:
        yield from ((name, ROOT) for name in NAMED_PAGE.findall(file.read_text(errors="replace")))


def source_files() -> list[Path]:
    """All but the release's own, which are never rewritten."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output([*command, ":!tests/released/b72e8aa"], cwd=ROOT, text=True)
    return [ROOT / name for name in names.split("\0") if (ROOT / name).is_file()]


def main() -> int:
    checked = broken = 0
    for file in source_files():
        for reference, folder in references(file):
            path, _, anchor = reference.partition("#")
            target = folder / path if path else file
            checked += 1
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken += 1
                print(f"{file.relative_to(ROOT)}: {reference} does not exist")
    print(f"{broken} of {checked} references are broken")
    return 1 if broken or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
