"""Where tests publish docs: an npm registry on loopback, and git repositories."""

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
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for path, text in (files | {"package.json": json.dumps(manifest)}).items():
                member = tarfile.TarInfo(path if path[0] == "/" else f"package/{path}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
            for member in members:
                archive.addfile(member)
        self.site.pages[f"/{version}.tgz"] = packed.getvalue()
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
