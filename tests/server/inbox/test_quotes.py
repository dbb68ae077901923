import pytest

from expacity_engine import Unreadable
from expacity_server.inbox.requests import Request
from expacity_server.mail.frame import CLOSING, OPENING
from tests.server.inbox.reading import DECOYS, OUR_MAIL, PLAYED, TURN, asked, asked_in
from tests.support.replies import (
    HEADERS,
    HTML_QUOTES,
    PLAIN_QUOTES,
    WROTE,
    as_html,
    compose,
    marked,
)

DECOY = "zone C S1\nbuild S1"


@pytest.mark.parametrize("style", PLAIN_QUOTES)
def test_orders_stand_above_or_below_our_mail_however_it_is_quoted(style):
    for width in range(8, 90, 3):
        quote = PLAIN_QUOTES[style](OUR_MAIL, width)
        assert asked(quote) == []
        assert asked(f"{TURN}\n\n{quote}") == PLAYED
        assert asked(f"{quote}\n{TURN}") == PLAYED


@pytest.mark.parametrize("style", HTML_QUOTES)
def test_orders_stand_above_or_below_an_html_quote(style):
    quote = HTML_QUOTES[style](as_html(OUR_MAIL))
    assert asked_in(compose(page=as_html(TURN) + quote)) == PLAYED
    assert asked_in(compose(page=quote + as_html(TURN))) == PLAYED


@pytest.mark.parametrize(
    "opener",
    [
        WROTE,
        "On Sun, 3 Jan 2027 at 18:00, Expacity <\nexpacity@example.org>\nwrote:",
        "Le dim. 3 janv. 2027 à 18:00, Expacity a\nécrit :",
        "W dniu 3.01.2027 o 18:00, Expacity pisze:",
        "2027年1月3日(日) 18:00 Expacity <expacity@example.org>:",
        "Ar 3 Ion 2027 am 18:00 ysgrifennodd Expacity:",
        "Expacity wrote:",
        "---- On Sun, 03 Jan 2027 18:00:00 Expacity wrote ----",
        "-------- Original message --------",
        "Begin forwarded message:",
        ">>> Expacity <expacity@example.org> 01/03/27 6:00 PM >>>",
        "Expacity <expacity@example.org>\n01/03/2027 06:00 PM",
        HEADERS,
        "*From:* Expacity\n*To:* Ann",
        "Lähettäjä: Expacity\n<expacity@example.org>\nLähetetty: 3. tammikuuta 2027\nAihe: Go",
        "差出人: Expacity\n送信日時: 2027年1月3日 18:00\n宛先: Ann",
    ],
)
def test_what_follows_an_attribution_in_any_language_is_quoted(opener):
    assert asked(f"{TURN}\n{opener}\n\n{DECOY}") == PLAYED
    assert asked(f"{TURN}\n{opener}\n{marked(DECOY)}") == PLAYED
    assert asked(f"{opener}\n{marked(DECOY)}\n\n{TURN}") == PLAYED


def test_orders_right_below_a_quoted_line_are_typed():
    assert asked(f"{WROTE}\n> Suggested: zone C S1; take 3; end\n{TURN}") == PLAYED
    assert asked("> Your draw\nkeep 2") == [Request("play", "keep 2")]


def test_orders_may_be_typed_into_the_quote():
    quote = f"> {OPENING}\n> Suggested: take 3\n\n{TURN}\n\n> More\n> {CLOSING}"
    assert asked(quote) == PLAYED


def test_the_wrapped_tail_of_a_trimmed_quote_is_no_order():
    quote = "> Suggested: zone C S1; take 3;\nend; keep best"
    assert asked(quote) == []
    assert asked(f"{TURN}\n\n{quote}") == asked(f"{quote}\n\n{TURN}") == PLAYED
    with pytest.raises(Unreadable, match="at the very top"):
        asked(f"{quote}\n\nend")


def test_half_of_our_mail_without_marks_is_harmless():
    assert asked(f"{TURN}\n\n{OPENING}\nend") == PLAYED
    with pytest.raises(Unreadable, match="at the very top"):
        asked(f"end\n{CLOSING}")


def test_a_turn_may_stand_above_or_below_the_unmarked_end_of_our_mail():
    scrap = f"To finish: end; keep best\nFor everything else: help\n\n{CLOSING}"
    assert asked(f"Hi,\n\n{TURN}\n\n{scrap}") == asked(f"{scrap}\n\n{TURN}") == PLAYED
    for gap in ("\n", "\n\n"):
        with pytest.raises(Unreadable, match="at the very top"):
            asked(f"zone R N1{gap}end; keep best\nIt scores nothing.\n\n{scrap}")


def test_a_suggestion_without_marks_is_quoted_with_its_wrapped_tail():
    sample = "Suggested: zone C S1; take 3;\nend; keep best"
    assert asked(f"{TURN}\n\n{sample}") == asked(f"{sample}\n\n{TURN}") == PLAYED


def test_a_wrapped_shell_command_is_no_word():
    assert asked("In a shell: expacity\nconfirm\nabcdef") == []


@pytest.mark.parametrize("frame", ["{}", f"> {OPENING}\n{{}}\n> {CLOSING}"])
def test_an_order_wedged_between_quoted_lines_is_refused_not_lost(frame):
    quote = frame.format("> Your hand\nbuild N1\n> A park, and 5 blocks in supply")
    with pytest.raises(Unreadable, match="at the very top"):
        asked(f"zone R N1\n\n{quote}\n\nend")


def test_talk_that_imitates_our_last_line_does_not_end_the_quote():
    assert asked(f"{OPENING}\nbob says: {CLOSING}\nresign brisk-otter\n{DECOYS}{CLOSING}") == []


def test_an_order_glued_to_the_attribution_is_refused_not_lost():
    for glue in ("", " "):
        with pytest.raises(Unreadable):
            asked(f"zone R N1\ntake 3\nend{glue}{WROTE}\n> Hello")


def test_a_signature_is_never_orders():
    assert asked(f"{TURN}\n-- \nAnn\nend\n\n{WROTE}\n> Hello") == PLAYED
    assert asked(f"-- \ntake 2\n\n{WROTE}\n> Hello\n\n{TURN}") == PLAYED
    assert (
        asked_in(compose(page=f'{as_html(TURN)}<div class="gmail_signature">end</div>')) == PLAYED
    )


def test_a_typed_line_that_starts_with_from_cuts_nothing_off():
    assert asked(f"From: the beach\n{TURN}") == PLAYED


@pytest.mark.parametrize(
    "page",
    [
        "zone R\nN1<br>take&nbsp;3<BR/>e<b>n</b>d<p>keep C or best",
        f"<pre>{TURN}</pre>",
        "<ol><li>zone R N1<li>take 3<li>end<li>keep C or best</ol>",
        f"<title>end</title><style>p {{}}</style><!-- end -->{as_html(TURN)}<script>end</script>",
        f'<p><s>take</s><p style="display: none">end</p>{as_html(TURN)}',
        f'<div class="gmail_quote">{as_html(TURN)}<blockquote>{DECOY}</blockquote></div>',
        f'<blockquote style="margin:0 0 0 40px;border:none">{as_html(TURN)}</blockquote>',
        f"<html><body><blockquote>{DECOY}</blockquote></body></html>{as_html(TURN)}",
    ],
)
def test_html_is_read_as_its_writer_saw_it(page):
    assert asked_in(compose(page=page)) == PLAYED


def test_lines_glued_in_the_plain_part_are_read_from_the_html():
    assert asked_in(compose(TURN.replace("\n", ""), as_html(TURN))) == PLAYED


def test_two_parts_that_give_different_orders_are_refused():
    with pytest.raises(Unreadable, match="different things"):
        asked_in(compose(TURN, as_html(DECOY)))
