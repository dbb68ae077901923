"""The review of an exported record, with no server."""

from ..folding import fold
from ..log import decode
from ..phrase import Language
from ..record import RecordDoc
from ..review_documents import ReviewDoc
from ..verify import ENVELOPE
from .assessing import assess
from .report import describe_review


def review_record(record: RecordDoc, language: Language) -> ReviewDoc:
    """Of one that `verify` has passed. A record names only the last holder of each seat."""
    told = record["events"]
    events = [decode({k: v for k, v in it.items() if k not in ENVELOPE}) for it in told]
    names = {player["seat"]: player["name"] for player in record["players"]}
    language = language.beside(fold(events[:1]).table.rules.ids)
    return describe_review(
        [*assess(events)], [it["by"] for it in told], lambda seat, _: names[seat], language
    )
