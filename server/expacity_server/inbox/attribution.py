"""What mail programs write above a quote, known by its shape and so in any language."""

import re
from collections.abc import Sequence

from ..mail.interpreter import opens_with_verb

MAX_LINE = 400
WRAPS = 4
"""Over how many lines an attribution or a header may be wrapped."""

_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[:h]\d\d|\d\d?[/.]\d\d?[/.]\d\d)(?!\d)")
_ADDRESS = re.compile(r"\w@\w")
_WROTE = re.compile(
    r"\b(wrote|writes|quoting|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev"
    r"|kirjoitti|napisał\w*|pisze|napsal\w*|írta|yazd\w|написал\w*|пишет|έγραψε)\b|写道|寫道|작성"
)
_COLON = re.compile(r":[\s\W]*$")
_RULE = re.compile(r"[-_=*~\s]{3,}")
_BANNER = re.compile(r"[-_=>]{2,} ?\w.*[-_=>]{2,}|.*(forwarded|original) message:?", re.IGNORECASE)
_ORIGINAL = re.compile(
    "origin|forward|quoted|previous|reply|urspr|weitergel|oorspr|doorgest|op+rin|transf|reenvi"
    "|исходн|пересыл|原始|转发|元の"
)
_MESSAGE = re.compile(
    "mess?a[gj]|mensa|nachricht|bericht|melding|meddel|сообщени|[邮郵]件|メッセージ"
)
_DAY = re.compile(r"(?<!\d)(?:(?:19|20)\d\d\b|\d\d?[/.]\d\d?[/.]\d\d)")
_LABEL = re.compile(r"\*?([^\W\d](?:[^\W\d]|['. -]){0,24}?)\*? ?:(?![/)(-])")
_SENDER_AND_TIME = re.compile(r".*<\S+@\S+>\n[\d/. -]{8,}\d:\d\d.{0,8}")
"""Lotus Notes gives these two lines no labels."""
_HEADERS = {"from", "to", "cc", "date", "sent", "subject", "reply-to"}


def attribution_length(lines: Sequence[str], at: int, *, before_quote: bool) -> int:
    """How many lines, ending with the one `at`, say who wrote and when; 0 if they do not.

    Right before marked quoted text, less proof is needed than where no marks follow.
    """
    last = lines[at][-MAX_LINE:].lower()
    has_colon = _COLON.search(last)
    if not (has_colon or before_quote):
        return 0
    text, shortest = "", 0
    for length in range(1, min(WRAPS, at + 1) + 1):
        line = lines[at - length + 1]
        if not line or (length > 1 and opens_with_verb(line)):
            break
        text = f"{line[:MAX_LINE].lower()} {text}"
        dates, who = _DATE.findall(text), _ADDRESS.search(text) or _WROTE.search(text)
        if (dates and (who or (has_colon and before_quote))) or (len(dates) > 1 and has_colon):
            return length
        if not shortest and has_colon and (who if before_quote else _WROTE.search(text)):
            shortest = length
    return shortest


def opens_header_block(lines: Sequence[str], at: int) -> bool:
    """Whether a banner, a bare date or a block of `From:` and `Date:` lines starts a quote here."""
    line = lines[at][:MAX_LINE]
    line = line.strip("* ") if _BANNER.fullmatch(line.strip("* ")) else line
    is_below_text = at > 0
    if is_below_text and _is_dateline(line):
        return True
    if _SENDER_AND_TIME.fullmatch("\n".join(each[:MAX_LINE] for each in lines[at : at + 2])):
        return True
    if _BANNER.fullmatch(line):
        lower = line.lower()
        if any(sign.search(lower) for sign in (_ORIGINAL, _WROTE, _DATE)):
            return True
        if is_below_text and _MESSAGE.search(lower) and "signed" not in lower:
            return True
    if _BANNER.fullmatch(line) or _RULE.fullmatch(line):
        return _are_headers([each for each in lines[at + 1 : at + 16] if each])
    return bool(_label(line)) and _are_headers([each for each in lines[at : at + 15] if each])


def _is_dateline(line: str) -> bool:
    """A day with its year, and a time or an address, with no sentence around them."""
    stamps = len(_DATE.findall(line)) + bool(_ADDRESS.search(line))
    words = re.findall(r"(?<![\w@.])[a-z]{2,}\b(?![@.]\w)", line)
    is_plain = len(words) <= 2 and not line.endswith(("!", "?")) and not opens_with_verb(line)
    return stamps > 1 and is_plain and bool(_DAY.search(line))


def _are_headers(lines: Sequence[str]) -> bool:
    labels: set[str] = set()
    text, unlabelled = "", 0
    for line in lines:
        label = _label(line)
        unlabelled = 0 if label else unlabelled + 1
        if not (label or labels) or unlabelled >= WRAPS or opens_with_verb(line):
            break
        if len(labels) == 1 and label == "from":
            return False  # The first label was the sender's own, and the block starts here.
        labels |= {label} if label else set()
        text += line[:MAX_LINE] + " "
    if len(labels & _HEADERS) > 1:
        return True
    return len(labels) > 1 and bool(_DATE.search(text) and (len(labels) > 2 or "@" in text))


def _label(line: str) -> str | None:
    found = _LABEL.match(line)
    if not found or opens_with_verb(line) or opens_with_verb(line[found.end() :]):
        return None
    return found[1].lower()
