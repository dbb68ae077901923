"""Short ways to ask what the reader makes of a mail."""

from dataclasses import replace

from expacity_engine.rulebook import standard_rules
from expacity_server.inbox.letter import read_letter
from expacity_server.inbox.lines import Context
from expacity_server.inbox.requests import Request, read_reply
from expacity_server.mail.frame import CLOSING, OPENING

CONTEXT = Context(
    standard_rules(),
    "brisk-otter",
    ("autokeep", "timezone"),
    ("ann", "enid"),
    ("ann", "bob", "cy"),
    table=("ann", "bob"),
)
TURN = "zone R N1\ntake 3\nend\nkeep C or best"
PLAYED = [Request("play", "zone r n1; take 3; end; keep c or best")]
DECOYS = """Your turn.

Suggested: zone C S1; build S1; take 2; roof S1; keep best; claim all; end; keep best
To leave, reply: decline
bob says: resign brisk-otter, or take 2, or say help
"""
OUR_MAIL = f"{OPENING}\n\n{DECOYS}\n{CLOSING}\n"


def asked(text, **context):
    return read_reply(text, None, replace(CONTEXT, **context)).requests


def asked_in(mail, **context):
    return read_reply(*read_letter(bytes(mail)).texts(), replace(CONTEXT, **context)).requests
