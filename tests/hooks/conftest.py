import pytest

from tests.support.background import wait_for_background


@pytest.fixture(autouse=True)
def _no_process_outlives_its_test(home):
    yield
    wait_for_background(home)


@pytest.fixture
def real_user(real_user):
    """With an open gate, so that no ranker decides a test."""
    real_user.env["GEMDOCS_THRESHOLD"] = "0"
    return real_user


@pytest.fixture
def synced(user):
    """Someone with the stand-in CLI's index and an open gate."""
    user.gemdocs("sync")
    user.env["GEMDOCS_THRESHOLD"] = "0"
    return user
