"""pip's build backend for iglp_triton.

setuptools writes into the source folder, which is read-only in an installed tree, and every other
backend must first be downloaded. This one needs neither.
"""

import base64
import hashlib
import shutil
import tempfile
import zipfile
from pathlib import Path

import iglp_triton

FOLDER = Path(__file__).parent
MODULE = "iglp_triton.py"
STEM = f"iglp_triton-{iglp_triton.__version__}"
METADATA = f"""Metadata-Version: 2.2
Name: iglp_triton
Version: {iglp_triton.__version__}
Summary: iglp as the back end of Triton for AMD GPUs
Requires-Python: >=3.10
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: iglp\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    files = {MODULE: (FOLDER / MODULE).read_bytes(),
             f"{STEM}.dist-info/METADATA": METADATA.encode(),
             f"{STEM}.dist-info/WHEEL": WHEEL.encode()}
    record = f"{STEM}.dist-info/RECORD"
    rows = [f"{name},sha256={digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    path = Path(wheel_directory, f"{STEM}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, STEM)
        folder.mkdir()
        (folder / "PKG-INFO").write_text(METADATA)
        for name in (MODULE, Path(__file__).name, "pyproject.toml"):
            shutil.copy(FOLDER / name, folder)
        return Path(shutil.make_archive(f"{sdist_directory}/{STEM}", "gztar", root, STEM)).name
