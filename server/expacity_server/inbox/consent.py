"""A plain yes or no to an invitation. Whatever is less than plain is neither."""

import re
from collections.abc import Collection, Iterator, Sequence

from expacity_engine.phrase import Language

from .cues import GREETING, LOOKED_AT, Cue, is_just

_WHAT = r"( (in|you|you all|it|this one|the (game|invitation|seat)|a game))?"
_PLAY = rf"(join|play|take (part|over)|accept|help out|(step|fill) in){_WHAT}"
_EAGER = r"((id|i would|would|im|i am|id be|i) )?(love|like|want|happy|glad|delighted) to"
_YES = Cue(
    r"y(es+|ep|up|eah?|ay)?|sure( thing)?|ok(ay)?|al(l )?right|of course|absolutely|definitely"
    r"|certainly|gladly|why not|go on|sounds (good|great|(like )?fun)|with pleasure|you bet|👍|in"
    rf"|(hell|heck|oh) ye(s|ah)|(yes )+yes|i do|{_EAGER}",
    yes="{}",
)
_SURE_YES = Cue(
    r"(count|deal) me in|sign me up|i ?a?m (in|game|up for (it|that|a game))|bring it on|accepted"
    rf"|lets (play|go|do (it|this))|((i|ill|i will|i can) )?{_PLAY}|ill take (it|the seat)"
    rf"|{_EAGER} ({_PLAY}|help)|(add|join) me( up)?|ill give it a (go|try)",
    sure_yes="{}",
)
_NO = Cue(
    r"no+|nope|nah|not( right)? now|not today|(im )?afraid not|👎|i ?a?m out|(i )?(cant|cannot)",
    no="{}",
)
_SURE_NO = Cue(
    r"no thanks?( you)?|not (this (time|one|round)|for me|interested)|count me out|(id )?rather not"
    r"|(maybe |perhaps )?(next|another) time|((ill|i will) )?(sit this one out|skip this one)"
    r"|((i|ill|i will|i must|i have to|ill have to) )?(pass|decline)( on this one)?"
    rf"|(i )?(cant|cannot|wont|dont want to|do not want to) ({_PLAY}|make it|be joining)",
    sure_no="{}",
)
_PLEASANTRY = Cue(
    r"|no (problem|worries)|(many )?thanks?( you)?( (a lot|so much|anyway|though|for .*))?"
    r"|thx|cheers|great|cool|nice|lovely|perfect|awesome|oh|please|good luck.*|have fun.*"
    r"|(thats|that is) (it|right|correct|what i meant)|exactly|correct"
    r"|cant wait.*|(i ?a?m )?looking forward.*|see you( there| soon)?",
    pleasantry="{}",
)
_KNOWN = (_YES, _SURE_YES, _NO, _SURE_NO, _PLEASANTRY)

_REGRET = Cue(
    r"(so )?sorry|im afraid|unfortunately|im good|.*\b(busy|no time|away)\b.*", regret="{}"
)
_EAGERNESS = re.compile(r"\b(yes|in|play|join|meant|late|delay|missed|reply)\b")
"""Beside these, a `sorry` may be for a late yes."""
_HEDGE = Cue(
    r"\?|\b(if|unless|but|maybe|perhaps|might|probably|depends?|provided|as long as|wait|later|yet"
    r"|decide|check|think|not sure|actually|kidding|until|office|after|only|when|once|you know)\b",
    hedge=r"\b{}\b",
)
_OBSTACLE = Cue(
    r"\b(no|not|never|cant|cannot|wont|dont|away|abroad|sorry|sadly|unfortunately|afraid|however"
    r"|though|busy|travel\w*|holiday|vacation)\b",
    obstacle=r"\b{}\b",
)
_BACKING_OUT = Cue(
    r"^\W*(leave|quit)( (the|this) game)?\W*$"
    r"|\b((drop|back|pull)(ping|ing)?|(count|leave|take) me) out\b"
    r"|\b(can.?t|cannot|won.?t)( be able to)? (play|make it)\b",
    leaving=r"\b{}\b",
)
_GIVING_UP = Cue(
    r"^\W*(leave|quit)\W*$|\b(drop|pull)(ping|ing)? out\b|\b(take|count) me out\b"
    r"|\b(i|to) (resign|give up|concede|forfeit|quit|withdraw)\b"
    r"|\b(leav|quit)\w* (the|this) (game|league|season)\b",
    leaving=r"\b{}\b",
)
_LEAD = Cue(r"^(yes|yeah|yep|sure|ok|okay|no(?! time)|sorry) ", yes="^{} ", no="^{} ")
_PADDING = Cue(
    r"^(but|and|so|well|oh|please|(im )?afraid) | (please|then|too|this time)$", padding="^{} "
)


def consent(lines: Sequence[str], names: Collection[str], language: Language) -> str | None:
    """`join`, `decline` or None. A mere `ok` or `no` counts only with nothing but pleasantries."""
    clauses = [clause for line in lines for clause in _clauses(line, names, language)]
    yes = [it for it in clauses if is_just(it, language, _YES, _SURE_YES)]
    no = [it for it in clauses if is_just(it, language, _NO, _SURE_NO)]
    rest = [it for it in clauses if not is_just(it, language, *_KNOWN)]
    if bool(yes) == bool(no) or any(_HEDGE.is_in(it, language) for it in rest):
        return None
    if no:
        is_sure = any(is_just(it, language, _SURE_NO) for it in no)
        only_regrets = all(is_just(it, language, _REGRET) for it in rest)
        apologises = "sorry" in rest and not any(map(_EAGERNESS.search, rest))
        return "decline" if is_sure or only_regrets or apologises else None
    is_plain = not rest or any(is_just(it, language, _SURE_YES) for it in yes)
    return "join" if is_plain and not any(_OBSTACLE.is_in(it, language) for it in rest) else None


def backs_out(lines: Sequence[str], language: Language) -> bool:
    """Whether someone who has joined may want to leave. That is only enough to ask them."""
    return any(_BACKING_OUT.is_in(line, language) for line in lines)


def gives_up(lines: Sequence[str], language: Language) -> bool:
    """Whether someone who plays may want to stop for good. That is only enough to tell them how."""
    return any(_GIVING_UP.is_in(line, language) for line in lines)


def _clauses(line: str, names: Collection[str], language: Language) -> Iterator[str]:
    """In lower case, with no apostrophes, smileys, greetings or names."""

    def is_known(clause: str) -> bool:
        return is_just(clause, language, *_KNOWN)

    line = re.sub(r"['’\"“”*]|[:;]-?[DP]\b", "", line[:LOOKED_AT]).lower().replace("👍", ",👍,")
    for part in re.split(r"[^\w ?👍👎]+| (?=but )", line):
        words = part.split()
        clause, unnamed = " ".join(words), " ".join(words[:-1])
        if words and words[-1] in names and is_known(unnamed) and not is_known(clause):
            clause = unnamed
        if is_known(clause):
            yield clause
        elif not is_just(clause, language, GREETING):
            lead = _LEAD.of(language).match(clause)
            for piece in (lead[0].strip(), clause[lead.end() :]) if lead else (clause,):
                bare = _PADDING.of(language).sub("", piece)
                yield bare if is_known(bare) and not is_known(piece) else piece
