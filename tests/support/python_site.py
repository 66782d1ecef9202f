"""Python environments laid out on disk as installers leave them."""

import hashlib
from pathlib import Path
from textwrap import dedent


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text), encoding="utf-8")


def make_environment(prefix: Path, site: str = "lib/python3.12/site-packages") -> Path:
    """Gives its site-packages."""
    write_files(prefix, {"pyvenv.cfg": "home = /usr/bin\nversion = 3.12.4\n"})
    (prefix / site).mkdir(parents=True)
    return prefix / site


def install(
    site: Path, name: str, files: dict[str, str] | None = None, version="1.0", metadata=""
) -> Path:
    """Gives the new `.dist-info` folder. `metadata` is further headers, and then the README."""
    if files is None:
        files = {f"{name}/__init__.py": ""}
    write_files(site, files)
    rows = [f"{path},sha256={_digest(text)},{len(text)}\n" for path, text in files.items()]
    folder = site / f"{name.replace('-', '_')}-{version}.dist-info"
    headers = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    write_files(folder, {"METADATA": headers + metadata, "RECORD": "".join(rows)})
    return folder


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
