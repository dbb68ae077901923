"""A reply is read by its parts: only what the writer asks acts or refuses."""

import pytest

from expacity_engine import Unreadable
from expacity_server.inbox.requests import Request, read_reply
from expacity_server.mail.frame import CLOSING, OPENING, PREVIEW_MARK
from tests.server.inbox.reading import CONTEXT, OUR_MAIL, PLAYED, TURN, asked, asked_in
from tests.support.replies import PLAIN_QUOTES, WROTE, as_html, compose, marked, wrapped

HALF = "zone R N1\ntake 3"
SUGGESTED = "Suggested: zone R N1; take 3; end; keep C or best"
DRAW = ("park", "commercial")
SIGN_OFFS = ["Pat Lee", "Ann", "ann x", "Regards,", "Cheers, Pat", "Sent from my phone", "—", "___"]
FOOTERS = [
    "Note: I do not work on Fridays.",
    "note our opening hours",
    "Say no to plastic bags",
    "Say Cheese Photography",
    "Talk to us today",
    "Vacation: 14 days",
    "Vacation notice: away from 3 to 14 August",
    "Zone 5 Fitness",
    "Take 2 minutes to rate us",
    "Keep calm",
    "Claim your free sample",
    "Cancel anytime",
    "Resign brisk-otter",
    "To book a meeting:\nhttps://example.org",
    "Preview our spring range <https://example.org/preview>",
    "Room N1",
    "Help",
    "Games",
    "New Bob",
    "Set mail off",
]


def words(text, **context):
    return [f"{it.word} {it.text}".strip() for it in asked(text, **context)]


def refusal_of(text, **context):
    with pytest.raises(Unreadable) as refusal:
        asked(text, **context)
    return refusal.value


@pytest.mark.parametrize("footer", FOOTERS)
def test_below_a_sign_off_nothing_acts_and_prose_does_not_refuse(footer):
    for sign_off in SIGN_OFFS:
        assert asked(f"{TURN}\n\n{sign_off}\n{footer}") == PLAYED, sign_off
        assert words(f"{HALF}\n\n{sign_off}\n\n{footer}") == ["play zone r n1; take 3"], sign_off
        assert words(f"hint\n\n{sign_off}\n{footer}") == ["hint"], sign_off
    assert asked(f"I will look tonight.\n\nRegards,\nPat Lee\n{footer}") == []
    assert asked(f"Pat Lee\nExample Ltd\n{footer}") == []


@pytest.mark.parametrize(
    "footer",
    [
        "Note: I do not work on Fridays.",
        "Say hi to your mother for me",
        "Talk soon",
        "Talk Talk Business",
        "Note the opening hours",
        "Say, who is coming on Friday?",
        "Vacation notice: away in August",
        "Take 2 minutes to rate us",
        "Zone 5 Fitness",
        "Cancel anytime",
        "Get a sneak preview of our range",
        "New York",
        "New phone, sorry",
        "new phone",
        "Games Department",
        "Rules are rules",
        "Suggested reading: my book",
        "Done!",
        "2",
    ],
)
def test_a_footer_needs_no_sign_off_below_a_whole_turn(footer):
    assert asked(f"{TURN}\n\n{footer}") == PLAYED


def test_words_below_the_orders_act_until_the_sign_off_and_the_rest_are_named():
    text = f"{TURN}\n\nWhat a game.\nsay good luck\n\nAnn\nHelp Desk\nvacation 7d\nSay no to bags"
    reading = read_reply(text, None, CONTEXT)
    assert reading.requests == [*PLAYED, Request("say", "good luck")]
    assert reading.passed_over == ["vacation 7d", "Say no to bags"]


@pytest.mark.parametrize("line", ["message: hello", "Message: Well played!", "sya hello"])
def test_what_is_nearly_talk_is_named_and_the_turn_plays(line):
    reading = read_reply(f"{TURN}\n{line}", None, CONTEXT)
    assert (reading.requests, reading.passed_over) == (PLAYED, [line])


@pytest.mark.parametrize("line", ["May the best win", "Stay safe", "Message received", "Chat soon"])
def test_prose_that_only_resembles_talk_is_not_named(line):
    reading = read_reply(f"{TURN}\n{line}", None, CONTEXT)
    assert (reading.requests, reading.passed_over) == (PLAYED, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{HALF}\n\nThanks,\nAnn\n\nend",
        f"{HALF}\n\nAnn\ndone",
        f"{HALF}\nend\n\nAnn\n\nP.S. keep 2",
        f"{HALF}\n\nAnn\nOh, and roof N1 too",
        f"{HALF}\n\nAnn\nrof N1",
        f"Not sure yet.\n\nBest,\nAnn\n\n{TURN}",
        f"{TURN}\n\nAnn\npreview",
        f"{TURN}\n\nAnn\nthis is only a preview",
        f"{TURN}\n\nThis is only a preview",
        f"{TURN}\n\nAnn\nPS scratch that",
        f"{TURN}\n\nOn second thoughts, not yet.",
        f"{TURN}\n\nActually make that N2",
        f"{TURN}\n\nCancel that",
        f"{TURN}\n\nClaim al",
        f"{HALF}\nfinish",
        f"{HALF}\n\nAnn\nOh and take 2",
        "I would never\nresign brisk-otter",
        f"If Bob has not moved:\n{TURN}",
        f"say Nice tower!; {TURN.replace(chr(10), '; ')}",
        "say Nice tower, zone R N1, take 3",
        f"zone R N1\n\n> {'A long line of ours ' * 4}\nroof N1\n> The next one\n\nend",
        f"zone R N1\n\n> {OPENING}\n> Your hand\nlet me see\nroof N1\n> {CLOSING}\n\nend",
        "zone R N1\nSuggested: take 3; end",
    ],
)
def test_nothing_is_played_around_what_the_writer_typed(text):
    refusal_of(text)


@pytest.mark.parametrize(
    "page",
    [
        "zone R N1<blockquote>take 3</blockquote>end",
        "zone R N1<blockquote style='margin-left:2em'><p>take 3</p></blockquote>",
        "<blockquote>zone R N1</blockquote>take 3",
    ],
)
def test_an_indented_order_refuses_whatever_the_plain_form_says(page):
    for plain in (None, "zone R N1\n> take 3\nend"):
        with pytest.raises(Unreadable, match="indented"):
            asked_in(compose(plain, page))


@pytest.mark.parametrize(
    "struck",
    [
        "<del>{}</del>",
        "<span style='text-decoration: line-through'>{}</span>",
        "<style>.x1 {{text-decoration:line-through}}</style><span class='x1'>{}</span>",
    ],
)
def test_what_is_struck_out_is_not_read_from_the_plain_form(struck):
    page = struck.format("resign brisk-otter")
    assert asked_in(compose("resign brisk-otter", page)) == []
    assert asked_in(compose(f"resign brisk-otter\n{TURN}", page + as_html(TURN))) == PLAYED


@pytest.mark.parametrize("line", ["*-- *", "_--_", "—", "–", "- -- "])
def test_a_disguised_signature_line_is_one_unless_it_rules_off_orders(line):
    assert asked(f"{TURN}\n{line}\nPat\ntake 2") == PLAYED
    assert asked(TURN.replace("\n", f"\n{line}\n", 1)) == PLAYED


@pytest.mark.parametrize(
    "opener",
    ["*----- Original Message -----*", "3 January 2027 18:00", "2027/1/3 Ann <ann@example.org>"],
)
def test_ones_own_earlier_mail_is_a_quote_too(opener):
    assert asked(f"One moment.\n\n{opener}\n\n{TURN}") == []


@pytest.mark.parametrize(
    "first", ["--- Secure message ---", "See you on 3/1/2027 at 18:00 as we said"]
)
def test_a_banner_or_a_date_of_the_writers_own_hides_nothing(first):
    assert asked(f"{first}\n\n{TURN}") == PLAYED


@pytest.mark.parametrize("style", PLAIN_QUOTES)
def test_the_preview_of_our_mail_is_part_of_it(style):
    for width in (12, 40, 72):
        quote = PLAIN_QUOTES[style](f"{PREVIEW_MARK} Try roof N1, or not\n{OUR_MAIL}", width)
        assert asked(f"{TURN}\n\n{quote}") == PLAYED


@pytest.mark.parametrize("width", [12, 30, 44, 72])
def test_a_pasted_suggestion_plays(width):
    pasted = wrapped(SUGGESTED, width)
    assert asked(f"{pasted}\nThanks,\nAnn\n\n{WROTE}\n{marked(OUR_MAIL)}") == PLAYED
    assert asked(f"{pasted}\nsay Hi") == [*PLAYED, Request("say", "Hi")]


@pytest.mark.parametrize(
    "scrap",
    [
        "{}\nIt starts the home at N1.",
        "YOUR MOVE\n{}",
        "{}\n\nSend the suggestion: mailto:a@example.org?subject=a&body=take",
        "{}\n\nFor everything else: help",
        f"{{}}\n\n{CLOSING}",
        "{}\nOr else: zone C S1; take 3; end",
        "{}\n\nkeep 2",
    ],
)
def test_a_suggestion_in_a_scrap_of_our_mail_does_not(scrap):
    refusal_of(scrap.format(SUGGESTED))


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Done", "done"),
        ("Hi,\ndone\nThanks, Ann", "done"),
        ("done\nkeep 1", "done; keep 1"),
        (f"Nice one.\n{HALF}\n\nDone :)", "zone r n1; take 3; done"),
        (f"Done!\n\n{HALF}", "zone r n1; take 3"),
        ("end\n\nDone", "end"),
        ("Done!\nboard", None),
        ("2", "keep 2"),
        ("The park, please\n\nAnn", "keep park"),
        ("keep 1\n\n2", "keep 1"),
        ("say Hello\n\nC", None),
        ("Ok, done", None),
        ("school", None),
    ],
)
def test_short_forms_are_orders_where_they_cannot_be_chat(text, orders):
    played = [it.text for it in asked(text, offer=DRAW, names=("ann", "cy")) if it.word == "play"]
    assert played == ([orders] if orders else [])


@pytest.mark.parametrize("text", ["I sent you the photos.\ndone", "How many are coming?\n\n2"])
def test_a_short_form_in_chat_is_refused_with_the_long_one(text):
    assert "may be mere talk" in str(refusal_of(text, offer=DRAW))


def test_a_bare_choice_goes_with_no_other_order():
    assert "write 'keep park'" in str(refusal_of("park\nend", offer=DRAW))


def test_a_number_is_no_choice_without_a_draw():
    assert asked("1") == []


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        (f"talk Nice tower!\n{HALF}", ["say Nice tower!", "play zone r n1; take 3"]),
        ("Suggested please\nMute", ["suggested", "mute"]),
        ("preview\nsuggested", ["preview", "suggested"]),
        ("Rules?\ngames, cards", ["rules", "games", "cards"]),
        ("Set my name to Zoë", ["set name Zoë"]),
        ("new Bob, dee@example.org and bot:easy", ["new Bob, dee@example.org, bot:easy"]),
        ("new dee@example.org<mailto:dee@example.org>", ["new dee@example.org"]),
        ("New address: dee@example.org", []),
        ("hint\nnew email dee@example.org", ["hint"]),
        ("New bob haircut, at last", []),
        ("note zone R N1; take 3; end", ["note zone R N1; take 3; end"]),
    ],
)
def test_common_words_count_only_in_their_exact_form(text, asks):
    assert words(text) == asks


@pytest.mark.parametrize(
    ("text", "more", "corrected"),
    [
        (
            "Hi,\nsay Hi!\nzone R N1\nbiuld N1; tkae 2\nend\n\nAnn",
            1,
            "say Hi!\nzone R N1\nbuild N1; take 2\nend",
        ),
        ("say Hi!; take 3; end", 0, "say Hi!\ntake 3; end"),
        ("take 2 then end", 0, "take 2; end"),
        ("zone R N1\ntkae 3\nedn", 1, "zone R N1\ntake 3\nend"),
        ("jion", 0, "join"),
        ("rof N1\nbuild north\nend", 1, None),
        ("resing", 0, None),
    ],
)
def test_a_refusal_names_every_slip_and_corrects_the_reply_if_each_is_clear(text, more, corrected):
    refusal = refusal_of(text)
    assert (len(refusal.more), refusal.corrected) == (more, corrected)
    assert corrected is None or asked(corrected)
