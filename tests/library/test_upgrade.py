"""What the first release stored opens whole, and no refresh loses or renames a page of it."""

import os

import pytest

from gemdocs_hooks import api
from tests.library.first_release import in_two_languages, pages, publish_originals, restore_state
from tests.library.support import contents, injected, shelf
from tests.support.user import write_files


@pytest.fixture
def stored(user, registry):
    """The text of each page by its id, but for the source that waits for approval."""
    publish_originals(user, registry)
    user.trust(user.project)
    found = restore_state(user, registry.site)
    del found["shared/rota"]
    return found


def text_of(id):
    return api.get_document_content(id).markdown


def assert_nothing_is_lost(user, stored):
    assert stored.keys() <= {page.id for page in api.list_documents()}
    assert api.resolve_doc_id("ofen").id == api.search("brennofen")[0].id == "pinned/de/b"
    assert api.resolve_doc_id("notes/old/b").id == "notes/blog/b"
    assert [page.id for page in api.get_docs_by_tag("testing")] == ["loom/tests/notes"]
    assert api.search("zymurgy")[0].id == "notes/a"
    assert api.search("wheel docs/adr/a.md", source="wheel")
    assert "adr/a.md" not in injected(user, "wheel docs/adr/a.md")
    assert "Of tiny" not in injected(user, "tiny README.md")


def test_offline_every_page_id_mute_and_label_is_there_with_no_sync(user, site, stored):
    api.set_config("offline", True)
    assert_nothing_is_lost(user, stored)
    api.sync(force=True)
    assert_nothing_is_lost(user, stored)
    assert text_of("web/limits") == stored["web/limits"] and "232" in text_of("web/limits")
    assert site.requests == [] and api.verify().problems == []


def test_a_reading_command_builds_the_new_index_and_the_old_one_goes_in_time(user, stored):
    assert text_of("pinned/de/a") == stored["pinned/de/a"]
    earlier = user.state / "derived/index-1"
    assert earlier.exists()
    os.utime(earlier, (0, 0))
    api.reindex()
    assert not earlier.exists()


def test_refreshes_keep_each_id_and_convert_html_again(user, stored):
    for _ in range(2):
        report = api.sync(force=True)
        assert [source.removed for source in report.sources if source.removed] == []
    assert_nothing_is_lost(user, stored)
    assert "2^32" in text_of("web/limits") and "2^32" in text_of("notes/limits")
    assert "Of kiln 1" in text_of("kiln/de/a"), "the range that the project declares"
    assert "ranged/en/c" not in [page.id for page in api.list_documents("ranged")]
    assert [page.id for page in api.list_documents("tiny")] == ["tiny/README"]
    assert not api.detect_drift().has_drift


def test_later_releases_and_installs_keep_the_ids_too(user, registry, stored):
    more = pages("kiln 2.1", "docs/de/d.md")
    registry.release("kiln", "2.1.0", in_two_languages("kiln 2.1") | more)
    manifest = {"package.json": '{"name": "kiln", "version": "1.2.0"}'}
    write_files(user.project / "node_modules/kiln", in_two_languages("kiln 1.2") | manifest)
    api.sync(force=True, names=["ranged", "kiln"])
    assert "Of kiln 2.1" in text_of("ranged/de/d") and "Of kiln 1.2" in text_of("kiln/blog/hello")


def test_a_new_source_gets_the_new_choice(user, stored):
    assert api.add_source("again", "npm:kiln@1.0.0").added == ["again/a", "again/b", "again/c"]


def test_a_projects_outside_source_waits_with_its_pages(user, stored):
    before = contents(shelf(user, "shared"))
    api.set_config("offline", True)
    api.cleanup_drift(dry_run=False)
    assert not api.search("rota")
    assert contents(shelf(user, "shared")) == before
    assert api.approve("shared").pages == 1 and "Of shared" in text_of("shared/rota")
