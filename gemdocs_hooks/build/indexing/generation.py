"""The next generation of the index: keeps what is sound, publishes a manifest, sweeps the rest."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import cast

from gemdocs_hooks.build.config.settings import Settings
from gemdocs_hooks.build.ecosystems.kinds import PROJECT_FILES
from gemdocs_hooks.build.indexing.indexer import Indexer
from gemdocs_hooks.build.indexing.scope_tables import files_of
from gemdocs_hooks.core import manifest as manifests
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.build_stamp import gemdocs_stamp
from gemdocs_hooks.core.errors import DamagedIndexError, GemdocsError
from gemdocs_hooks.core.files import make_folder, publish, remove, stamp
from gemdocs_hooks.core.records import KnownCli, Manifest, Scope, Snapshot, SourceRecord
from gemdocs_hooks.core.scopes import PROJECT, USER, ScopeTables
from gemdocs_hooks.core.table import Table

MOST_CLIS = 3
MOST_SCOPES = 50
TABLES = (".segment", ".symbols", ".lexicon", ".roster", ".directory")


class Generation:
    def __init__(self, cli: KnownCli | None, rebuild: bool) -> None:
        self.folder = manifests.index_file()
        self.gemdocs = gemdocs_stamp()
        self.indexer = Indexer(self.folder, f"{self.gemdocs}.lexicon", rebuild)
        self.scopes: dict[str, Scope] = {}
        self.cli_docs: list[SourceRecord] = []
        self.clis: list[KnownCli] = []
        self._settings_stamp = ""
        make_folder(self.folder)
        self._take_over(rebuild)
        if cli:
            same = (cli["identity"], cli["path"])
            others = [c for c in self.clis if c["identity"] not in same and c["path"] not in same]
            self.clis = [cli, *others][:MOST_CLIS]
        if rebuild or not self.has(self.indexer.lexicon):
            from gemdocs_hooks.build.indexing.lexicon import write_lexicon

            write_lexicon(self.indexer.lexicon_file, Path(paths.shipped("index")))

    def _take_over(self, rebuild: bool) -> None:
        try:
            last = manifests.load()
        except GemdocsError:
            last = None
        is_suspect = rebuild or os.path.exists(manifests.damage_marker())
        _remove_damaged(self.folder, known_stamps(last) if last and not is_suspect else {})
        if last and last["gemdocs"] == self.gemdocs:
            self.scopes = last["scopes"]
            self.cli_docs = last["cli_docs"]
            # An install that has lost its schema is forgotten, so that its next start reads it.
            self.clis = [cli for cli in last["clis"] if self.has(cli["schema"])]
            self._settings_stamp = last["settings_stamp"]

    def has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.folder, name))

    def records_before(self, key: str) -> list[SourceRecord]:
        """A scope's sources as they were last indexed. None, if its roster is lost."""
        if key in self.scopes:
            tables = ScopeTables(self.folder, key, self.scopes[key])
            with closing(tables), suppress(DamagedIndexError):
                return tables.records()
        return []

    def publish(
        self,
        cli_docs: list[SourceRecord],
        scopes: dict[str, Scope],
        settings: Settings,
        settings_stamp: str,
    ) -> None:
        """These take the place of the same scopes, and of the CLI's docs in use."""
        kept_docs = self._other_cli_docs(cli_docs)
        kept = {key: scope for key, scope in self.scopes.items() if key not in scopes}
        kept = {key: kept[key] for key in list(kept)[-MOST_SCOPES:] if self._is_whole(key)}
        if self._settings_stamp != settings_stamp:
            # They still answer, but were indexed with the labels of the old settings.
            stale = [scope["watched"] for key, scope in kept.items() if key.startswith(PROJECT)]
            for watched in stale + [record["upkeep"]["watched"] for record in kept_docs]:
                watched[paths.settings_file()] = "changed"
        self.scopes = kept | scopes
        self.cli_docs = cli_docs + kept_docs
        self._write(settings, settings_stamp)

    def _is_whole(self, key: str) -> bool:
        """A scope that is not is forgotten, so that its next start builds it again."""
        scope = self.scopes[key]
        files = [scope["roster"], scope["directory"], *_roster_stamps(self.folder, scope)]
        return (key == USER or os.path.isdir(key.partition(" ")[2])) and all(map(self.has, files))

    def _other_cli_docs(self, fresh: list[SourceRecord]) -> list[SourceRecord]:
        """Those of the other installs, and of the sites that other settings chose."""
        if not fresh:
            self.clis = self.clis[:1]  # a source of the user's has taken their place
            return []
        known = [record["cli"] for record in self.cli_docs]
        sites = [key for key in known if key.startswith(manifests.SITE)][:MOST_CLIS]
        others = {*sites, *(cli["identity"] for cli in self.clis)} - {fresh[0]["cli"]}
        return self._whole_cli_docs([r for r in self.cli_docs if r["cli"] in others])

    def _whole_cli_docs(self, records: list[SourceRecord]) -> list[SourceRecord]:
        lost = {record["cli"] for record in records if not all(map(self.has, record["segments"]))}
        self.clis[1:] = [cli for cli in self.clis[1:] if cli["identity"] not in lost]
        return [record for record in records if record["cli"] not in lost]

    def _write(self, settings: Settings, settings_stamp: str) -> None:
        files = [self.indexer.lexicon, *(cli["schema"] for cli in self.clis)]
        for record in self.cli_docs:
            files += files_of(record)
        for scope in self.scopes.values():
            files += [scope["roster"], scope["directory"]]
        manifest: Manifest = {
            "gemdocs": self.gemdocs,
            "written": time.time(),
            "folder": self.folder,
            "settings": _snapshot(settings),
            "settings_stamp": settings_stamp,
            "site": manifests.site_key(settings.cli_docs_url),
            "clis": self.clis,
            "cli_docs": self.cli_docs,
            "lexicon": self.indexer.lexicon,
            "stamps": {name: stamp(os.path.join(self.folder, name)) for name in files if name},
            "scopes": self.scopes,
            "project_files": PROJECT_FILES,
        }
        publish(manifests.index_file("manifest"), manifests.encode_manifest(manifest))
        for name in set(os.listdir(self.folder)) - {"manifest", *known_stamps(manifest)}:
            # Windows keeps a file that a hook has open; the next sync takes it.
            with suppress(PermissionError):
                remove(os.path.join(self.folder, name))


def _snapshot(settings: Settings) -> Snapshot:
    return cast(Snapshot, settings.model_dump(include=set(Snapshot.__annotations__)))


def known_stamps(manifest: Manifest) -> dict[str, str]:
    """Every file of a generation, with its size and time when it was published."""
    stamps = dict(manifest["stamps"])
    for scope in manifest["scopes"].values():
        stamps |= _roster_stamps(manifest["folder"], scope)
    return stamps


def _roster_stamps(folder: str, scope: Scope) -> dict[str, str]:
    with closing(ScopeTables(folder, "", scope)) as tables, suppress(DamagedIndexError):
        return dict(tables.watched()["stamps"])
    return {}


def _remove_damaged(folder: str, trusted: dict[str, str]) -> None:
    """A file is trusted while its time and size stand and no reader has complained."""
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if name != "manifest" and trusted.get(name) != stamp(path) and not is_sound(path):
            remove(path)


def is_sound(path: str) -> bool:
    if not path.endswith(TABLES):
        return False
    try:
        with closing(Table(path)) as table:
            table.check()
    except DamagedIndexError:
        return False
    return True
