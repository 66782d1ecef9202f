"""Where tests publish docs: a registry and an index on loopback, and git repositories."""

import hashlib
import io
import json
import subprocess
import tarfile
from collections import defaultdict
from pathlib import Path

from tests.support.site import Answer, Site


class Registry:
    def __init__(self, site: Site, home: Path) -> None:
        self.site, self._versions = site, defaultdict(dict)
        (home / ".npmrc").write_text(f"registry={site.url}/\n")

    def release(self, name, version, files, members=(), **fields):
        manifest = {"name": name, "version": version, **fields}
        files = files | {"package.json": json.dumps(manifest)}
        self.site.pages[f"/{version}.tgz"] = tarball("package", files, members)
        versions = self._versions[name]
        versions[version] = manifest | {"dist": {"tarball": f"{self.site.url}/{version}.tgz"}}
        listing = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        self.site.pages["/" + name.replace("/", "%2f")] = Answer(json.dumps(listing))


def commit(folder: Path, tag: str = "") -> Path:
    """Commit all that a folder holds, as a repository of its own."""
    git = ["git", "-C", str(folder), "-c", "user.name=Ann", "-c", "user.email=ann@kiln.test"]
    steps = [["init", "-q"], ["add", "."], ["commit", "-qm", "Pages"]]
    for step in [*steps, ["tag", tag]] if tag else steps:
        subprocess.run([*git, *step], check=True)
    return folder


class PythonIndex:
    """A simple index (PEP 503) below a path of a site."""

    def __init__(self, site: Site, path: str = "/simple") -> None:
        self.site = site
        self.path = path
        self.url = site.url + path

    def release(self, name, version, files, metadata="", attributes=""):
        stem = f"{name.replace('-', '_')}-{version}"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}"
        packed = tarball(stem, files | {"PKG-INFO": metadata})
        self.offer(name, f"{stem}.tar.gz", packed, attributes)

    def offer(self, name, file, content, attributes=""):
        self.site.pages[f"{self.path}/files/{file}"] = content
        link = f"../files/{file}#sha256={hashlib.sha256(content).hexdigest()}"
        listing = f"{self.path}/{name}/"
        anchor = f'<a href="{link}" {attributes}>{file}</a>'
        self.site.pages[listing] = self.site.pages.get(listing, "") + anchor


def tarball(folder, files, members=()) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path if path[0] == "/" else f"{folder}/{path}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        for member in members:
            archive.addfile(member)
    return packed.getvalue()
