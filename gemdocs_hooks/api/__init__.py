"""The Python API. Functions return frozen records and raise `GemdocsError`; see docs/api.md.

They work on the sources that count in the current folder. Each module imports the libraries
that it needs only when it is called, so that a search starts quickly.
"""

import os

from gemdocs_hooks.api.auditing import audit, verify
from gemdocs_hooks.api.checks import check, doctor
from gemdocs_hooks.api.drift import DriftError, cleanup_drift, detect_drift, refresh_index
from gemdocs_hooks.api.explaining import why, why_run, why_write
from gemdocs_hooks.api.installation import install, uninstall
from gemdocs_hooks.api.pages import (
    get_docs_by_category,
    get_docs_by_tag,
    get_document_content,
    get_document_section,
    list_documents,
    resolve_doc_id,
)
from gemdocs_hooks.api.preferences import get_config, label_page, mute, set_config, unmute
from gemdocs_hooks.api.searching import find_document, related, search, search_by_keywords
from gemdocs_hooks.api.sources import (
    add_source,
    approve,
    detect_sources,
    list_sources,
    remove_source,
)
from gemdocs_hooks.api.syncing import SyncError, clear_cache, reindex, sync
from gemdocs_hooks.api.usage import stats
from gemdocs_hooks.core import dotenv
from gemdocs_hooks.core.errors import GemdocsError

# A script that the model runs has the project's `.env`, as a command would.
if dotenv.is_run_by_host():
    dotenv.forget_projects_places(os.getcwd())

__all__ = [
    "DriftError",
    "GemdocsError",
    "SyncError",
    "add_source",
    "approve",
    "audit",
    "check",
    "cleanup_drift",
    "clear_cache",
    "detect_drift",
    "detect_sources",
    "doctor",
    "find_document",
    "get_config",
    "get_docs_by_category",
    "get_docs_by_tag",
    "get_document_content",
    "get_document_section",
    "install",
    "label_page",
    "list_documents",
    "list_sources",
    "mute",
    "refresh_index",
    "reindex",
    "related",
    "remove_source",
    "resolve_doc_id",
    "search",
    "search_by_keywords",
    "set_config",
    "stats",
    "sync",
    "uninstall",
    "unmute",
    "verify",
    "why",
    "why_run",
    "why_write",
]
