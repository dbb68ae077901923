"""Stock phrases. A reply is read by its structure, and these settle what that leaves open."""

import re
from functools import cache

from expacity_engine.phrase import Language

from ..mail.vocabulary import any_of

LOOKED_AT = 400
"""How much of a line is searched. Some patterns take quadratic time."""

_PLACE = r"\b[nsew]\d"


class Cue:
    """English patterns, which a player's language adds to from its list of words.

    Each keyword names a list under `[cues]` there. Its value is a pattern, with `{}` for any of
    that list's phrases.
    """

    def __init__(self, *english: str, **shapes: str) -> None:
        self._english, self._shapes = english, shapes
        self.of = cache(self._compiled)

    def is_in(self, line: str, language: Language) -> bool:
        return bool(self.of(language).search(line[:LOOKED_AT]))

    def _compiled(self, language: Language) -> re.Pattern[str]:
        own = ((language.cues(kind), shape) for kind, shape in self._shapes.items())
        more = (shape.replace("{}", any_of(phrases)) for phrases, shape in own if phrases)
        return _any_of(*self._english, *more)


def is_just(text: str, language: Language, *cues: Cue) -> bool:
    """Whether the whole text is one of these cues."""
    return any(cue.of(language).fullmatch(text) for cue in cues)


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(phrases)})", re.IGNORECASE)


COURTESY = Cue(
    "hi|hello|hey|ok|okay|yes|sure|please|thanks|thank you|thx|cheers|regards|take care",
    courtesy="{}",
)
THEN = _any_of(r"^(and )?(then|finally) ")
PLEASE = _any_of(r",? ?\b(please|pls|thanks)\W{0,3}$")
GREETING = Cue(
    r"(hi|hello|hey|hiya|dear|(good )?(morning|afternoon|evening))\b( [\w-]+){0,2}",
    greeting=r"{}\b( [\w-]+){0,2}",
)
FAREWELL = Cue(
    r"((many |with )?thanks?( you)?( again)?|thx|cheers|ta|ciao|bye|x+|take care|yours( \w+)?)\b",
    r"((\w+ ){0,2}(regards|wishes|love)|(all the )?best|br|sincerely|warmly)\b",
    r"(talk|speak|see you) (to you )?(soon|later|tomorrow)\b",
    r"(cordialement|saludos|üdv\w*|[lv]g|mfg|(\w+ ){0,2}gr(ü|ue|u)(ß|ss)\w*)\b",
    farewell=r"{}\b",
)
FOOTER = Cue(
    r"^\W*(sent|get outlook|envoy|enviad|inviat|verzonden|sendt|skickat|wysłane|отправлено)\w* "
    r"(from|via|with|using|for|de|da|desde|do|van|fra|från|z|с)",  # noqa: RUF001
    r"^.{0,40}i(phone|pad)\S*( gesendet| küldve)?$|intended recipient|^\W*disclaimer",
    r"this (e-?mail|message)\b.{0,60}(confidential|privileged)",
    footer=r"\b{}",
)
POSTSCRIPT = Cue(r"\W*(p\.? ?)+s\b\W*", postscript=r"\W*{}\b\W*")

IDIOM = re.compile(
    r"Say (hi|hello|hey|goodbye|bye|thanks|yes|no) (to|from|for)\b|Say (what|when|cheese|it)\b"
    r"|[Tt]alk (soon|later|tomorrow|tonight|then|again|shortly|next|to|with)\b"
    r"|Talk (about|is|of|on|in|at|more|after)\b|TALK (SOON|TO)\b"
    r"|(?i:notes?:? (that\b|.*(confidential|recipient|privileged|this (e-?mail|message))))"
    r"|Notes? (to|for) (?!(my)?self)|Notes? (from|our|taken|sure|(the|my) new)\b"
)
"""A sentence that only starts like `say`, `talk` or `note`."""

NEARLY_TALK = _any_of(r"[-*•\s]*((message|msg|chat)\s*:|(sya|tlak|takl|ntoe|noet)\b)\W*\w")
"""Another word for `say`, or a typo that is no English word. `May` and `Stay` are prose."""

FINISHED = _any_of(r"((and|then|ok|now|i|m|am|all) )*(done|finish(ed)?|pass|stop)")
"""A loose way to say `end`."""
LENGTH = _any_of(r"\d|\w*$|(for|until|till|from|on|a|one|two|three)\b")
"""What follows `vacation` where the word was meant."""
AMENDS = _any_of(r"(but|except|with|without|and|then|only|if|move|turn)\b")
"""What follows `suggested` where the writer wants the suggestion changed."""
PREVIEW = Cue(r"\b(preview\w*|dry[- ]?run)\b", preview=r"\b{}")
REVIEW = Cue(r"\b(rev[ie]{2}w|analy[sz]|(go|went|do|did) wrong|mistakes)", review=r"\b{}")
"""In a reply about a finished game that asks for nothing else."""
PERSONAL = _any_of(r"\b(i|me|my|this|these|that|it|only|just|please|first|dry)\b|\?|^\W*\w+\W*$")
"""What tells a wish for a preview from an advertisement of one."""

UNFINISHED = Cue(
    r"\b(to|not|never|\w+['’](d|ll|t)|will|would|should|could|might|must|i)$", unfinished=r"\b{}$"
)
"""A line that the next one must complete."""
CONDITION = Cue(
    r"^\W*(only |but )?(if|unless|in case|suppose|assuming)\b.*[:,]$",
    r"\b((next|last|previous) (turn|move|go|time)|tomorrow|probably)\b[^.!]*:$|^next turn\b[^.!]*$",
    r"\b(what (would|if|happens)|(what|how) about th|would (this|that|these|it))\b.*[?:]$",
    r"\b(should|shall) i\W*$|\b(should|shall|can|could|may) i (do|play|go)\b.*[?:]$",
    r"\bis (this|that|it) (ok|legal|allowed)\b.*[?:]$",
    r"\b(thinking (of|about)|considering|draft|not final|example|planning ahead)\b[^.!]*:$",
    r"\b(sent|played|wrote|tried|did|said|says|suggest(s|ed)|reckons|thinks)"
    r"( (you|me|i (play|do)))?( (this|these|the following))?( (yesterday|earlier|before))?:$",
    r"\b(don.?t|do not) (play|run|do)( (this|these|it|that|the following)\b|\W*$)|not for real",
    condition=r"\b{}\b.*[?:]$|^\W*{}\b.*,$",
    refusal=r"\b{}\b",
)
"""Above what is asked, it says that this is not to be done, or not now."""
SECOND_THOUGHTS = Cue(
    r"\b(scratch|scrap|strike|ignore|forget|cancel|undo|disregard) (all )?(that|this|it|the above)"
    r"( (moves?|turn|orders?))?(\W*$|[,.;!]| please| i\b)",
    r"\b(never ?mind$|on second thought|changed my mind|no,? wait|wait,? (no|don)|not yet\W*$)",
    r"\b(don.?t|do not) (play|end|roof|do (it|that|this))\b|^\W*(\w+\W+)?my (mistake|bad)\W*$",
    r"^\W*((but )?only if|unless|(hold on|hang on|wait)(\W*$|,)|(actually|oh|hmm+),? no\b)",
    r"\b(why would i|(would|is) (this|that) (work|be|legal|allowed))\b.*\?",
    r"\b(just an idea|not my move|not for real|(that.?s|this is) (my plan )?for (my )?next turn)",
    r"\b(actually|i meant?|instead|make (it|that)|change|correction|oops|not)\b.*\b[nsew]\d",
    r"\b(except|but (with|use|put|on|at)|swap|replace|rather than)\b.*\b[nsew]\d",
    r"\b[nsew]\d\w* (instead|not|rather)\b",
    second_thoughts=rf"^\W*(\w+\W+)?{{}}\b|\b{{}}\b.*{_PLACE}|{_PLACE}.*\b{{}}\b",
    refusal=r"\b{}\b",
)
"""Below what is asked, it takes that back."""
