"""An npm registry on loopback, which the user's .npmrc names."""

import io
import json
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
