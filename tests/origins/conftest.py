import os
import time

import pytest

from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.origins.site import fetch
from gemdocs_hooks.build.plan import plan_source
from gemdocs_hooks.build.store.drift import find_drift, mend
from gemdocs_hooks.build.store.refresh import refresh
from gemdocs_hooks.build.store.shelf import Shelf
from gemdocs_hooks.core.reports import DriftReport
from tests.origins.changes import by_path
from tests.origins.published import FORMS, NAMES, Docs
from tests.support.user import write_files


class Library:
    """One source's shelf, opened afresh for each step as a new process would."""

    def __init__(self, folder):
        self.folder = folder
        self.project = ""

    @property
    def shelf(self):
        return Shelf(self.folder)

    @property
    def texts(self):
        shelf = self.shelf
        return {path: shelf.file(page).read_text("utf-8") for path, page in shelf.pages.items()}

    @property
    def planned(self):
        return plan_source("kiln", self.source, self.project)

    def add(self, location, project="", public_only=False, **settings):
        self.source = Source(location=str(location), **settings)
        self.project = str(project)
        return self.sync(public_only=public_only)

    def sync(self, ttl_hours=0, **options):
        return by_path(refresh(self.shelf, self.planned, ttl_hours=ttl_hours, **options))

    def mend(self, **options):
        return by_path(mend(self.shelf, self.planned, **options))

    def drift(self, **options):
        report = DriftReport()
        find_drift(report, self.shelf, self.planned, **options)
        return report


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.setattr(fetch, "FIRST_PAUSE", 0.001)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.lower().startswith("npm_"):
            monkeypatch.delenv(name)


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "shelf")


@pytest.fixture
def stocked(site, library):
    """Four pages, a to d, stored from the site's llms.txt. Gives their texts."""
    pages = {name: f"# Page {name}\n" for name in "abcd"}
    assert library.add(site.publish(pages)).added == ("a", "b", "c", "d")
    site.requests.clear()
    return pages


@pytest.fixture
def travel(monkeypatch):
    """Sets the wall clock so many seconds ahead."""
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


@pytest.fixture
def write():
    return write_files


@pytest.fixture(params=FORMS)
def docs(request, site):
    docs = Docs(site, request.param)
    docs.publish()
    return docs


@pytest.fixture
def before(docs, library):
    assert library.add(docs.site.url).error == ""
    assert set(NAMES) <= set(library.texts)
    return library.texts
