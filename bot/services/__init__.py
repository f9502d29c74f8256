"""Work that features share. It takes ids, and never a request."""

from dataclasses import dataclass

from bot.features import ALL_FEATURES, Commands, Feature
from bot.rewriter.client import Rewriter
from bot.runtime.tasks import Tasks
from bot.scoring.scorer import Scorer
from bot.services.home import Home
from bot.services.labelling import Labelling
from bot.services.reports import Reports
from bot.services.summaries import Summaries
from bot.slack.people import People
from bot.slack.threads import Threads
from core.storage.store import Store


@dataclass
class Services:
    """All that a listener may use."""

    store: Store
    scorer: Scorer
    commands: Commands
    features: frozenset[Feature] = ALL_FEATURES
    rewriter: Rewriter | None = None

    def __post_init__(self) -> None:
        self.tasks = Tasks()
        self.people = People()
        self.threads = Threads(self.people)
        self.reports = Reports(self.store, self.threads)
        self.labelling = Labelling(self.store)
        self.summaries = Summaries(self.store)
        self.home = Home(self.store, self.reports, self.commands, self.features)

    @property
    def rewriter_host(self) -> str | None:
        return self.rewriter.host if self.rewriter else None
