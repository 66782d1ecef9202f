import pytest

from gemdocs_hooks.search.index import Index


@pytest.fixture
def index(real_user):
    """The real CLI's index, opened in this process."""
    with Index(str(real_user.project)) as opened:
        yield opened
