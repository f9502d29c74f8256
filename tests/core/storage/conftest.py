from contextlib import closing

import pytest

from core.storage.database import Database
from core.storage.store import Store


@pytest.fixture
def replica(store, database_url):
    """A second store on the same database, as another bot would have."""
    with closing(Database(database_url)) as database:
        yield Store(database)
