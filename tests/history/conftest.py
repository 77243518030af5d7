import pytest

from tests.history.made_up import make_model


@pytest.fixture(scope="session")
def linked(home, tmp_path_factory):
    return make_model(tmp_path_factory.mktemp("linked"))


@pytest.fixture(scope="session")
def unlinked(home, tmp_path_factory):
    """The same films without IMDb's or TMDb's ids, and under other ids of its own."""
    return make_model(tmp_path_factory.mktemp("unlinked"), links=False, offset=1)
