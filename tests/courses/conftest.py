from contextlib import closing

import pytest

from app.settings import Settings
from app.site import Site
from tests.server import Server


@pytest.fixture
def site(tmp_path):
    """An empty site with no server, on whichever database the servers use."""
    url = Server.postgres and Server.postgres.new_database()
    with closing(Site(Settings(data=tmp_path, database_url=url))) as opened:
        yield opened
