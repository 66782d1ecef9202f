"""How large the index of a project's installed packages is, beside the text that it holds."""

import os
from unittest.mock import patch

from bench import homes
from bench.report import Rows
from gemdocs_hooks.build.indexing.scope_tables import files_of
from gemdocs_hooks.search.index import Index

STACKS = ("python-web", "node-web", "python-pipeline", "node-console", "python-backoffice")


def index_size_rows() -> Rows:
    rows = [["Stack", "The docs' text", "Index", "Ratio"]]
    for name in STACKS:
        with homes.installed_user() as user, patch.dict(os.environ, user.env, clear=True):
            homes.enter_stack(user, name)
            user.gemdocs("sync")
            with Index(str(user.project)) as index:
                text, stored = _sizes(index)
        sizes = [f"{size / 1e6:.1f} MB" for size in (text, stored)]
        rows.append([f"`{name}`", *sizes, f"{stored / text:.1f}x"])
    return rows


def _sizes(index: Index) -> tuple[int, int]:
    [stack] = [scope for scope in index.scopes if scope.is_stack]
    files = [index.manifest["scopes"][stack.key][table] for table in ("roster", "directory")]
    text = 0
    for record in stack.records():
        files += files_of(record)
        if source := index.open(record):
            passages = map(source.passage, source.all_passage_ids())
            text += sum(len(f"{p['lead']}{p['text']}".encode()) for p in passages)
    return text, sum(os.path.getsize(os.path.join(index.folder, file)) for file in files)
