"""Things to type, and their labels. Mail shows them, and the inbox knows our own lines by them.

Mail that has been sent can still be quoted, so a label that is reworded must stay known.
"""

from dataclasses import replace

from expacity_engine.languages import codes, every_language
from expacity_engine.phrase import Language, Phrase, Typed
from expacity_engine.wording import position

from .blocks import Sample

SUGGESTED = Phrase("Suggested")
OR_ELSE = Phrase("Or else")
PREVIEWED = Phrase("Previewed")
READ_AS = Phrase("Read as")
CORRECTED = Phrase("Corrected")
NEXT_BY_REPLY = Phrase("Write your orders at the top of a reply. Next")

YOUR_MOVE = Phrase("Your move")
HEADINGS = (YOUR_MOVE, position.YOUR_HAND, position.YOUR_CONTRACTS)
"""The headings near a turn mail's suggestion, by which the inbox knows a quoted one."""

JOIN = Sample(
    Phrase("To accept, reply"), Typed("join"), Phrase("A plain 'yes' will do."), is_prominent=True
)
DECLINE = Sample(Phrase("To turn it down, reply"), Typed("decline"))
BACK = Sample(Phrase("To return, reply"), Typed("back"))
CONFIRM = Sample(Phrase("To allow it, reply"), Typed("confirm"))
HELP = Sample(Phrase("For everything else"), Typed("help"))
AS_SUGGESTED = Sample(Phrase("To play that, reply"), Typed("suggested"), is_prominent=True)
WHOLE_TURN = Sample(
    Phrase("A whole turn"),
    Phrase("zone TILE PLACE; take 3; end; keep best"),
    Phrase(
        "Here 'take 3' uses all three actions. Each can be a 'build PLACE' instead, but a building"
        " grows by one floor a turn. To score one, put 'roof PLACE; keep best' before the 'end'."
    ),
    is_prominent=True,
)

ORDERS = (
    Sample(
        Phrase("First lay a tile"),
        Phrase("zone TILE PLACE"),
        Phrase("R, C or a tile's name, on a free place"),
    ),
    Sample(Phrase("For each action, a new block"), Typed("take"), Phrase("into your supply")),
    Sample(Phrase("Or a new floor"), Phrase("build PLACE"), Phrase("one a turn on each lot")),
    Sample(
        Phrase("To score a building"),
        Phrase("roof PLACE; keep best"),
        Phrase("it draws two contracts"),
    ),
    Sample(Phrase("To score contracts"), Typed("claim all")),
    Sample(Phrase("To finish"), Typed("end; keep best"), Phrase("it draws two tiles")),
)
RULES = Sample(Phrase("To learn the game"), Typed("rules"))
STANDINGS = Sample(Phrase("To see your league's table"), Typed("standings"))
REVIEW = Sample(Phrase("To learn from a finished game, reply"), Typed("review"))
DROP_OUT = Sample(Phrase("To drop out of a league"), Phrase("resign LEAGUE"))
MAIL_ON = Sample(Phrase("To get your mail again, reply"), Typed("set mail each"))
SET_NAME = Sample(Phrase("To choose your name"), Phrase("set name NAME"))
SET_LANGUAGE = Sample(
    Phrase("To change your language"), Phrase("set language CODE"), ", ".join(codes())
)
LEAVE = Sample(Phrase("To leave before the start"), Typed("decline"))
BEFORE_THE_START = (
    Sample(Phrase("To invite someone else"), Phrase("replace NAME with WHO")),
    Sample(Phrase("To begin without the rest"), Phrase("start GAME")),
    Sample(Phrase("To ask for the game to be called off"), Phrase("cancel GAME")),
)
BEFORE_A_LEAGUE = (
    BEFORE_THE_START[0],
    replace(BEFORE_THE_START[1], typed=Phrase("start LEAGUE")),
    Sample(Phrase("To call the league off"), Phrase("cancel LEAGUE")),
)
SUBSTITUTE = Sample(
    Phrase("To name a substitute"),
    Phrase("replace NAME with WHO"),
    Phrase("who has gone, and then the name or address of the one to ask"),
)
WITHOUT_A_GAME = (
    Sample(
        Phrase("To start a game"),
        Phrase("new WHO"),
        Phrase("names, addresses, or a bot such as bot:easy"),
    ),
    Sample(Phrase("To list what you play"), Typed("games")),
    RULES,
    Sample(Phrase("To see what is in the box"), Typed("cards")),
    STANDINGS,
    SET_NAME,
    SET_LANGUAGE,
)
WORDS = (
    Sample(
        Phrase("To choose a draw yourself"),
        Typed("keep 1"),
        Phrase("leave it out at first, and you see the draw"),
    ),
    Sample(Phrase("To play our advice"), Typed("suggested")),
    Sample(Phrase("To revoke an order"), Typed("undo")),
    Sample(Phrase("To try orders unplayed"), Typed("preview"), Phrase("with the orders below it")),
    Sample(Phrase("To see the position"), Typed("board")),
    Sample(Phrase("For advice"), Typed("hint")),
    REVIEW,
    Sample(Phrase("To store your next turn"), Phrase("plan ORDERS")),
    Sample(Phrase("To talk to the table"), Phrase("say WORDS")),
    Sample(Phrase("To remind yourself"), Phrase("note WORDS"), Phrase("in place of your reminder")),
    Sample(Phrase("To add a line to your reminder"), Phrase("notes WORDS")),
    Sample(
        Phrase("To change a setting"),
        Phrase("set NAME VALUE"),
        Phrase("autokeep, mail, timezone or quiet"),
    ),
    Sample(Phrase("For fewer mails"), Typed("set receipts off"), Phrase("none for a clean turn")),
    Sample(Phrase("To quiet this game"), Typed("mute"), Phrase("until you write 'unmute'")),
    *WITHOUT_A_GAME,
    Sample(Phrase("To stop your clocks"), Typed("vacation 7d")),
    Sample(Phrase("To retake your seat from a bot"), Typed("back")),
    Sample(Phrase("To give up"), Phrase("resign GAME")),
    DROP_OUT,
    LEAVE,
    *BEFORE_THE_START,
)


def other_languages(own: Language) -> list[Sample]:
    """For someone who may not read this one: each by its own name, in words that all can type."""
    others = (each for each in every_language() if each.code != own.code)
    return [Sample(each.name, f"set language {each.code}") for each in others]


def reason(why: str) -> Phrase:
    """What stands right below a suggestion."""
    return Phrase("It {reason}.", reason=why)


def plan_label(turn: object) -> Phrase:
    return Phrase("Your plan for turn {turn}", turn=turn)


IN_TURN_MAIL = (
    *(SUGGESTED, NEXT_BY_REPLY, READ_AS),
    *(sample.label for sample in (AS_SUGGESTED, WHOLE_TURN, *ORDERS, HELP)),
)
ALL_LABELS = (
    *(SUGGESTED, OR_ELSE, PREVIEWED, READ_AS, CORRECTED, AS_SUGGESTED.label, WHOLE_TURN.label),
    *(sample.label for sample in (JOIN, DECLINE, BACK, CONFIRM, HELP, MAIL_ON, *ORDERS, *WORDS)),
    *(sample.label for sample in (*BEFORE_A_LEAGUE, SUBSTITUTE)),
    *(language.name for language in every_language()),
)
