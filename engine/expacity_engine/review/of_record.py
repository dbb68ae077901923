"""The review of an exported record, with no server."""

from ..folding import fold
from ..phrase import Language
from ..record import RecordDoc, events_of
from ..review_documents import ReviewDoc
from .assessing import assess
from .report import describe_review


def review_record(record: RecordDoc, language: Language) -> ReviewDoc:
    """The record must have passed `verify`. It names only the last holder of each seat."""
    events, actors = events_of(record), [it["by"] for it in record["events"]]
    names = {player["seat"]: player["name"] for player in record["players"]}
    language = language.beside(fold(events[:1]).table.rules.ids)
    return describe_review([*assess(events)], actors, lambda seat, _: names[seat], language)
