"""The files that releases stored, which tests/stored/record made."""

import gzip

import harness

FOLDER = harness.ROOT / "tests/stored"
RELEASES = sorted(path.name for path in FOLDER.iterdir() if path.is_dir())


def unpack(release, folder):
    for packed in (FOLDER / release).glob("*.gz"):
        (folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return folder
