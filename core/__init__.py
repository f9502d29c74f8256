"""tonecheck's methods, free of Slack and the terminal. `__all__` is the public Python surface."""

from core.counting.agreement import cohens_kappa
from core.counting.figures import Denominator, Figures, compute_ratio
from core.counting.labels import Counts, Label
from core.counting.typed_counts import parse_counts
from core.errors import InputError, ToneCheckError
from core.mood import Mood, MoodResult, read_mood
from core.tone.conversation import Trend, trend_of
from core.tone.engine import Pack
from core.tone.loading import load_pack
from core.tone.result import Fix, Signal, ToneResult, Verdict

__all__ = [
    "Counts",
    "Denominator",
    "Figures",
    "Fix",
    "InputError",
    "Label",
    "Mood",
    "MoodResult",
    "Pack",
    "Signal",
    "ToneCheckError",
    "ToneResult",
    "Trend",
    "Verdict",
    "cohens_kappa",
    "compute_ratio",
    "load_pack",
    "parse_counts",
    "read_mood",
    "trend_of",
]
