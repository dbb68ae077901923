"""What must be alike in one mail as two versions word it. Subject and position may differ."""

import re
from email import message_from_bytes, policy

from tests.promises.upgrade.post import text

_HEADERS = (
    *("X-Expacity-Kind", "X-Expacity-Game", "Date", "Auto-Submitted"),
    *("Message-ID", "Reply-To", "In-Reply-To", "References"),
)
_SECRET = re.compile(r"\b[a-z2-7]{26}\b")
_HEADING = re.compile(r"^([A-Z]{3}[A-Z ]+)$", re.MULTILINE)
_STORY = re.compile("SINCE YOU|WHAT (HAPPENED|WOULD|WAS)|HOW IT ENDED")
_PLACE = re.compile(r"\b(?:[NSEW]\d+)+\b")
_ANYWHERE = re.compile(
    r"^(?:(?:News|Previewed|Fingerprint|To return, reply|To sign in): .*"
    r"|(?:Or else|To give up|Open the game|Your own reminder):)|mailto:[^?]*",
    re.MULTILINE,
)
_REWORDED = {
    r" wins\.$": " won.",
    r"^Up to your draw, (\d+) orders stand\.": (
        r"The first \1 orders stand, since a draw cannot be taken back."
    ),
    r"^The game is cancelled\.$": "The game was cancelled.",
    r"^Your turn (goes on|is not over):": "Your turn:",
    r"^Your turn in \d+ games?\.$": "",
    "\N{COMBINING GRAPHEME JOINER}": "",
    r"^Nothing has changed\..*": "",
    r"^AT THE TABLE\n(?s:.*?)^In place of GAME.*": "",
    "each turn is one mail and one reply": "each turn comes as a mail, and you play by replying",
    r"One message holds it all\.": (
        "One message holds it all, if you let the adviser choose from each draw."
    ),
    "start without them,": "start with any others who have joined,",
    r"We will not write again\.$": "We send no reminder.",
    r"^A game of \d+ turns lasts .*": "",
    r"^It is played with the rule set .*|^To learn from a finished .*|^See the review: .*": "",
    ", on offer to you$": ", joined",
    # The release promised a turn mail even to someone who had resigned.
    r"^A bot plays this turn for you\.$": (
        "The turn has come round to your seat again. Its own mail takes your orders."
    ),
    r"^(⌂ |To choose your name: |Magyar: |In a hurry\?|Still to do: |A plain 'yes').*": "",
}
"""Where mail gave up its own words for those that the shell and the page share, or says more."""


def read(raw):
    return message_from_bytes(raw, policy=policy.default)


def gists(mails, stored_secrets):
    """The lines of each address's mails, in order. Secrets made while sending are blanked."""

    def blanked(words):
        return _SECRET.sub(lambda found: found[0] if found[0] in stored_secrets else "*", words)

    found = {}
    for mail in mails:
        headers = [f"{name}: {mail.get(name, '').strip()}" for name in _HEADERS]
        lines = [blanked(line) for line in (*headers, *_key_lines(text(mail)))]
        found.setdefault(str(mail["To"]), []).extend(lines)
    return found


def _key_lines(body):
    for then, now in _REWORDED.items():
        body = re.sub(then, now, body, flags=re.MULTILINE)
    opening, *sections = _HEADING.split(body.replace("’", "'"))
    yield from sorted(filter(None, opening.splitlines()))
    for heading, section in zip(sections[::2], sections[1::2], strict=True):
        rows = section.strip().partition("\n\n")[0]
        if heading == "TABLE TALK":
            yield from rows.splitlines()
        elif _STORY.match(heading):
            yield f"{heading}: {sorted(set(_PLACE.findall(rows)))}"
    yield from sorted(set(_ANYWHERE.findall(body)))
