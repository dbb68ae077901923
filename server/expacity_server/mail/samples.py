"""Things to type, and their labels. Mail shows them, and the inbox knows our own lines by them.

Mail that has been sent can still be quoted, so a label that is reworded must stay known.
"""

from dataclasses import replace

from expacity_engine.phrase import Phrase

from .blocks import Sample

SUGGESTED = Phrase("Suggested")
OR_ELSE = Phrase("Or else")
PREVIEWED = Phrase("Previewed")
READ_AS = Phrase("Read as")
CORRECTED = Phrase("Corrected")
NEXT_BY_REPLY = Phrase("Write your orders at the top of a reply. Next")

JOIN = Sample(
    Phrase("To accept, reply"), "join", Phrase("A plain 'yes' will do."), is_prominent=True
)
DECLINE = Sample(Phrase("To turn it down, reply"), "decline")
BACK = Sample(Phrase("To return, reply"), "back")
CONFIRM = Sample(Phrase("To allow it, reply"), "confirm")
HELP = Sample(Phrase("For everything else"), "help")
AS_SUGGESTED = Sample(Phrase("To play that, reply"), "suggested", is_prominent=True)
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
    Sample(Phrase("For each action, a new block"), "take", Phrase("into your supply")),
    Sample(Phrase("Or a new floor"), Phrase("build PLACE"), Phrase("one a turn on each lot")),
    Sample(
        Phrase("To score a building"),
        Phrase("roof PLACE; keep best"),
        Phrase("it draws two contracts"),
    ),
    Sample(Phrase("To score contracts"), "claim all"),
    Sample(Phrase("To finish"), "end; keep best", Phrase("it draws two tiles")),
)
RULES = Sample(Phrase("To learn the game"), "rules")
STANDINGS = Sample(Phrase("To see your league's table"), "standings")
DROP_OUT = Sample(Phrase("To drop out of a league"), Phrase("resign LEAGUE"))
MAIL_ON = Sample(Phrase("To get your mail again, reply"), "set mail each")
SET_NAME = Sample(Phrase("To choose your name"), Phrase("set name NAME"))
LEAVE = Sample(Phrase("To leave before the start"), "decline")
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
    Sample(Phrase("To list what you play"), "games"),
    RULES,
    Sample(Phrase("To see what is in the box"), "cards"),
    STANDINGS,
    SET_NAME,
)
WORDS = (
    Sample(
        Phrase("To choose a draw yourself"),
        "keep 1",
        Phrase("leave it out at first, and you see the draw"),
    ),
    Sample(Phrase("To play our advice"), "suggested"),
    Sample(Phrase("To revoke an order"), "undo"),
    Sample(Phrase("To try orders unplayed"), "preview", Phrase("with the orders below it")),
    Sample(Phrase("To see the position"), "board"),
    Sample(Phrase("For advice"), "hint"),
    Sample(Phrase("To store your next turn"), Phrase("plan ORDERS")),
    Sample(Phrase("To talk to the table"), Phrase("say WORDS")),
    Sample(Phrase("To remind yourself"), Phrase("note WORDS"), Phrase("in place of your reminder")),
    Sample(Phrase("To add a line to your reminder"), Phrase("notes WORDS")),
    Sample(
        Phrase("To change a setting"),
        Phrase("set NAME VALUE"),
        Phrase("autokeep, mail, timezone or quiet"),
    ),
    Sample(Phrase("For fewer mails"), "set receipts off", Phrase("none for a clean turn")),
    Sample(Phrase("To quiet this game"), "mute", Phrase("until you write 'unmute'")),
    *WITHOUT_A_GAME,
    Sample(Phrase("To stop your clocks"), "vacation 7d"),
    Sample(Phrase("To retake your seat from a bot"), "back"),
    Sample(Phrase("To give up"), Phrase("resign GAME")),
    DROP_OUT,
    LEAVE,
    *BEFORE_THE_START,
)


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
)
