import pytest


@pytest.fixture(scope="session")
def ticdiff_references(ports):
    """The ports that the other tests have open already."""
    return ports
