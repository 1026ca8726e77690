"""Samples that hold SQLite files or weights are kept zipped, as most of their bytes repeat."""

import shutil
from pathlib import Path


def unpacked(name, folder):
    shutil.unpack_archive(Path(__file__).with_name("v1") / f"{name}.zip", folder)
    return folder
