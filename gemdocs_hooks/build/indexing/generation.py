"""The next generation of the index: keeps what is sound, publishes a manifest, sweeps the rest."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from gemdocs_hooks.build.config.settings import Settings
from gemdocs_hooks.build.workspace import Workspace
from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError
from gemdocs_hooks.core.files import DRAFT_SUFFIX, make_folder, publish, remove, stamp
from gemdocs_hooks.core.freshness import gemdocs_stamp
from gemdocs_hooks.core.table import Table

if TYPE_CHECKING:
    from gemdocs_hooks.core.manifest import Entry, KnownCli, Manifest

MOST_CLIS = 3
MOST_PROJECTS = 50
_TABLES = (".segment", ".lexicon")


class Generation:
    def __init__(self, cli: "KnownCli | None", rebuild: bool) -> None:
        self.folder = manifests.index_file()
        self.gemdocs = gemdocs_stamp()
        self.lexicon = f"{self.gemdocs}.lexicon"
        make_folder(self.folder)
        try:
            self._last: Manifest | None = manifests.load()
        except GemdocsError:
            self._last = None
        self._remove_damaged_files(suspect_all=rebuild)
        last = self._last if self._last and self._last["gemdocs"] == self.gemdocs else None
        self.entries: list[Entry] = last["entries"] if last else []
        self.projects = last["projects"] if last else {}
        # An install that has lost its schema is forgotten, so that its next start reads it again.
        self.clis = [c for c in last["clis"] if self.has(c["schema"])] if last else []
        if cli:
            same = (cli["identity"], cli["path"])
            self.clis = [
                cli,
                *(c for c in self.clis if c["identity"] not in same and c["path"] not in same),
            ]
        if rebuild or not self.has(self.lexicon):
            from gemdocs_hooks.build.indexing.lexicon import write_lexicon

            write_lexicon(os.path.join(self.folder, self.lexicon), Path(paths.shipped("index")))

    def publish(self, fresh: "list[Entry]", workspace: Workspace) -> None:
        """`fresh` replaces the user's sources, this project's and the CLI's docs in use."""
        project = workspace.project
        self.projects.pop(project, None)
        roots = [root for root in self.projects if paths.project_root(root) == root]
        self.projects = {root: self.projects[root] for root in roots[1 - MOST_PROJECTS :]}
        self.clis = self.clis[:MOST_CLIS]
        kept = self._other_cli_docs(fresh)
        kept += [entry for entry in self.entries if entry["project"] in self.projects]
        for entry in [entry for entry in kept if not all(map(self.has, entry["segments"]))]:
            kept.remove(entry)  # and is forgotten, so that its next start builds it again
            self.projects.pop(entry["project"], None)
            self.clis[1:] = [cli for cli in self.clis[1:] if cli["identity"] != entry["cli"]]
        if self._last and self._last["settings_stamp"] != workspace.settings_stamp:
            # They still answer, but were indexed with the labels of the old settings.
            self.projects = dict.fromkeys(self.projects, "")
            for entry in kept:
                entry["watched"][paths.settings_file()] = "changed"
        self.projects |= {project: workspace.project_stamp} if project else {}
        self.entries = fresh + kept
        self._write(workspace.saved_settings, workspace.settings_stamp)

    def _other_cli_docs(self, fresh: "list[Entry]") -> "list[Entry]":
        """Those of the other installs, and of the sites that other settings chose."""
        if not (current := {entry["cli"] for entry in fresh} - {""}):
            self.clis = self.clis[:1]  # a source of the user's has taken their place
            return []
        sites = [entry["cli"] for entry in self.entries if entry["cli"].startswith(manifests.SITE)]
        others = {*sites[:MOST_CLIS], *(cli["identity"] for cli in self.clis)} - current
        return [entry for entry in self.entries if entry["cli"] in others]

    def _write(self, settings: Settings, settings_stamp: str) -> None:
        segments = [file for entry in self.entries for file in entry["segments"]]
        files = [self.lexicon, *segments, *filter(None, (cli["schema"] for cli in self.clis))]
        manifest: Manifest = {
            "gemdocs": self.gemdocs,
            "written": time.time(),
            "folder": "",
            "settings": {
                "threshold": settings.threshold,
                "budget": settings.budget,
                "notices": settings.notices,
                "muted": settings.muted,
                "ttl_hours": settings.ttl_hours,
                "offline": settings.offline,
                "cli_docs": settings.cli_docs,
                "cli_path": settings.cli_path,
            },
            "settings_stamp": settings_stamp,
            "site": manifests.site_key(settings.cli_docs_url),
            "projects": self.projects,
            "clis": self.clis,
            "lexicon": self.lexicon,
            "stamps": {name: stamp(os.path.join(self.folder, name)) for name in files},
            "entries": self.entries,
        }
        publish(manifests.index_file("manifest"), manifests.encode(manifest))
        for name in set(os.listdir(self.folder)) - {"manifest", *files}:
            try:
                remove(os.path.join(self.folder, name))
            except PermissionError:
                continue  # Windows keeps a file that a hook has open; the next sync takes it

    def has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.folder, name))

    def _remove_damaged_files(self, suspect_all: bool) -> None:
        """A file is trusted while its time and size stand and no reader has complained."""
        is_suspect = suspect_all or os.path.exists(manifests.damage_marker())
        known = self._last["stamps"] if self._last and not is_suspect else {}
        for name in os.listdir(self.folder):
            path = os.path.join(self.folder, name)
            is_trusted = name == "manifest" or known.get(name) == stamp(path)
            if name.endswith(DRAFT_SUFFIX) or not (is_trusted or is_sound(path)):
                remove(path)


def is_sound(path: str) -> bool:
    if not path.endswith(_TABLES):
        return False
    try:
        table = Table(path)
        try:
            table.check()
        finally:
            table.close()
    except DamagedIndexError:
        return False
    return True
