"""Work that several listeners share. A service gets the asker, never Slack's payload."""

from dataclasses import dataclass

from bot.features import ALL_FEATURES, Commands, Feature
from bot.rewriter.client import Rewriter
from bot.runtime.tasks import Tasks
from bot.scoring.scorer import Scorer
from bot.services.home import Home
from bot.services.progress import ProgressReader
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
        self.progress = ProgressReader(self.store, self.threads)
        self.home = Home(self.store, self.progress, self.commands, self.features)

    @property
    def rewriter_host(self) -> str | None:
        return self.rewriter.host if self.rewriter else None
