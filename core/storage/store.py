"""Everything that the bot reads and writes, put together from a part for each job."""

from sqlalchemy import Connection

from core.storage.choices import Choices
from core.storage.labels import Labels
from core.storage.rows import transaction
from core.storage.summaries import Summaries
from core.storage.tables import LABELS
from core.storage.upkeep import Upkeep


class Store(Labels, Choices, Summaries, Upkeep):
    @transaction
    def ping(self, db: Connection) -> None:
        db.execute(LABELS.select().limit(1))
