"""The image of `make image`, by itself. chart_test.py schedules pods with it."""

import json
import ssl
import tarfile
import unittest

import images
from cluster import CHART, HELM, ROOT, run


class ImageTest(unittest.TestCase):
    def test_muster_runs_from_it(self) -> None:
        image, root = images.unpack(self)
        self.assertNotIn(image.user, ("", "0", "root"))
        version = run(*image.command(), "--version").split()[1].rstrip(",")
        scenario = (ROOT / "tests/scenarios/two-gangs-compete.yaml").read_text()
        self.assertEqual(
            run(*image.command("--tmpfs", "/tmp"), "simulate", stdin=scenario),
            run(ROOT / "build/dist/bin/muster", "simulate", stdin=scenario),
        )

        self.assertEqual(images.archive().name, f"muster-{version}-image.tar")
        self.assertIn(f"appVersion: {version}\n", run(HELM, "show", "chart", CHART))

        authorities = ssl.create_default_context(cafile=root / "etc/ssl/certs/ca-certificates.crt")
        self.assertGreater(len(authorities.get_ca_certs()), 100)
        self.assertIn("Version: ", (root / "var/lib/dpkg/status.d/libcurl4").read_text())
        for license_file in (
            "usr/share/doc/libcurl4/copyright",
            "usr/local/share/doc/muster/NOTICE",
        ):
            self.assertTrue((root / license_file).is_file(), license_file)
        for unwanted in ("bin/sh", "usr/bin/sh", "etc/resolv.conf", "etc/hostname"):
            self.assertFalse((root / unwanted).exists(), unwanted)

    # The other test's user owns the unpacked files, as a container's user does not.
    def test_its_files_are_roots_and_anyone_may_read_them(self) -> None:
        with tarfile.open(images.archive()) as archive:
            manifest = archive.extractfile("manifest.json")
            assert manifest
            files = []
            for name in json.load(manifest)[0]["Layers"]:
                with tarfile.open(fileobj=archive.extractfile(name)) as layer:
                    files += layer.getmembers()
        self.assertEqual({(file.uid, file.gid) for file in files}, {(0, 0)})
        self.assertIn("./usr/local/bin/muster", [file.name for file in files])
        closed = [f.name for f in files if not f.mode & 0o004 or f.mode >> 6 & 1 > f.mode & 1]
        self.assertEqual(closed, ["./etc/ssl/private", "./root"])
