"""A mail tells a newcomer what to do next, and leaves an old hand in peace."""

import re

import pytest

from expacity_engine.phrase import Phrase
from expacity_server.mail.frame import CLOSING
from expacity_server.mail.position import FIRST_TURNS
from expacity_server.mail.vocabulary import VERBS
from expacity_server.notices.kinds import Answer
from expacity_server.notices.posting import Occasion
from expacity_server.notices.posting import post as post_notice
from expacity_server.store.tables import Player
from tests.server.inbox.reading import PLAYED, TURN, asked
from tests.server.inbox.test_our_own_mail import asks_or_nothing
from tests.server.mail.post import after, html, html_to_text, text
from tests.support.hamlet import HAMLET, pass_turn, turn_at
from tests.support.replies import PLAIN_QUOTES, wrapped

TYPO = Phrase("zoen: that is no order")


@pytest.fixture
def game(club, post):
    return club.game("ann", "bob")


def answered(club, post, member, game, report):
    """The mail that words this answer."""
    post.send()
    turn = club.match(game).table.turn
    with club.host.write() as tx:
        player = tx.one(Player, name=member.name)
        seat = club.match(game).own_seat(player).number
        post_notice(tx, player, report, Occasion(game, seat=seat, turn=turn))
    (mail,) = post.send()
    for quote in PLAIN_QUOTES.values():
        assert asked(f"{TURN}\n\n{quote(text(mail), 40)}") == PLAYED
    for line in re.findall("(?m)^(?!Suggested: ).+", text(mail)):  # That one is there to paste.
        assert not any(asks_or_nothing(asked, wrapped(line, width)) for width in (25, 40, 72)), line
    return mail


def assert_in_order(mail, *pieces):
    for form in (text(mail), html_to_text(html(mail))):
        places = [form.lower().index(piece.lower()) for piece in pieces]
        assert places == sorted(places)


def test_a_first_turn_mail_teaches_the_game_and_ends_in_the_move(club, post, game):
    assert_in_order(
        post.last(club.mover(game), "turn"),
        *("the one word 'suggested'", "The most points win", "Places are named"),
        *("\nYour hand\n", "\nScores\n", "\nYour move\n", "A whole turn: zone TILE PLACE; "),
    )


def test_help_and_legend_shrink_but_can_be_asked_for(club, post, game):
    def lessons(mail):
        forms = text(mail), html(mail)
        signs = "Places are named", "First lay a tile", "owner and floors"
        return [sum(sign in form for form in forms) for sign in signs]

    seen = []
    for _ in range(2 * FIRST_TURNS + 1):
        seen.append(lessons(post.last(club.mover(game), "turn")))
        pass_turn(club, game)
    assert seen == [[2, 2, 2]] * 2 + [[0, 2, 2]] * (2 * FIRST_TURNS - 2) + [[0, 0, 0]]
    answer = post.reply(post.last(club.mover(game), "turn"), "help")
    assert lessons(answer) == [0, 2, 2]
    for word in {*VERBS} - {"join", "decline", "confirm", "rematch", "talk", "help"}:
        assert word in text(answer).partition("WHAT TO TYPE")[2]


def test_a_substitute_is_a_beginner_late_in_a_game(club, post, game):
    for _ in range(4 * FIRST_TURNS):
        pass_turn(club, game)
    cy = club.member("cy")
    club.mover(game).ok("POST", f"/games/{game}/substitute", who="cy")
    cy.ok("POST", f"/games/{game}/join")
    assert "HOW IT WORKS" in text(post.last(cy, "turn"))


def test_a_half_played_turn_says_so_first(club, post, game):
    mover = club.mover(game)
    orders = mover.plain_turn(game).partition("; end")[0]
    receipt = post.reply(post.last(mover, "turn"), orders)
    assert_in_order(receipt, "Your turn is not over", "Still to do: roof or claim", "Read as: zone")


def test_a_refusal_starts_with_the_corrected_reply_and_names_every_fault(club, post, game):
    mover = club.mover(game)
    orders = mover.plain_turn(game)
    corrected = "say well, take 2\n" + orders.replace("; ", "\n")
    report = Answer(error=TYPO, more_errors=[Phrase("edn: nor is that")], corrected=corrected)
    mail = answered(club, post, mover, game, report)
    assert_in_order(mail, f"Corrected: {orders}", "Refused: zoen", "Refused: edn", "The city")
    assert post.follow(mail, *after("Send it corrected", mail)) == "receipt"
    assert mover.ok("GET", f"/games/{game}/talk")["talk"][0]["text"] == "well, take 2"
    assert club.match(game).table.turn == 2


@pytest.mark.parametrize("corrected", ["take\n" * 300, f"{CLOSING}\ntake 3"], ids=["long", "ours"])
def test_a_correction_that_could_do_harm_is_not_offered(club, post, game, corrected):
    mail = answered(club, post, club.mover(game), game, Answer(error=TYPO, corrected=corrected))
    assert "orrected" not in text(mail)


def test_a_receipt_says_how_the_reply_was_read(club, post, game):
    report = Answer(
        played="zone R N1; take 3; end; keep 1",
        applied=4,
        done=[Phrase("You have no plan.")],
        passed_over=["Board", f"resign {game}"],
        last_words=Phrase("This is our last answer."),
    )
    mail = answered(club, post, club.waiter(game), game, report)
    assert_in_order(mail, f"Read as: {report.played}", "no plan", "We took “Bo", "our last answer")


@pytest.mark.parametrize(("link", "state"), [(0, "joined"), (1, "declined")])
def test_a_doubtful_answer_gets_one_short_question(club, post, link, state):
    bob = club.member("bob")
    game = club.member("ann").ok("POST", "/games", invite=["bob"])["id"]
    assert "A plain 'yes' will do" in text(post.last(bob, "invitation"))
    report = Answer(error=Phrase("is that a promise?"), asks_to_join=True, help=True)
    mail = answered(club, post, bob, game, report)
    assert mail["Subject"].startswith("Will you play against ann?")
    assert len(text(mail).splitlines()) < 16
    post.follow(mail, after("My answer is (?:yes|no)", mail)[link])
    assert club.member("ann").view(game)["seats"][1]["state"] == state


def test_a_turn_mail_has_all_that_the_table_shows_and_a_preview_what_changes(club, post):
    game = club.game("ann", "bob", rules=HAMLET.replace("24", "8"))
    for east in range(1, 5):
        club.mover(game).play(game, turn_at(f"E{east}"))
    rival, reader = club.mover(game), club.waiter(game)
    rival.play(game, "zone R N1; build N1; take 2; roof N1; keep 1; end; keep 1")
    reader.play(game, "zone R S1; build S1; take 2; end; keep 1")
    rival.play(game, "zone R W1; build W1; take 2; end; keep 1")
    mail = post.last(reader, "turn")
    preview = post.reply(mail, "preview\nzone R W2; take 3; roof S1; keep 1; end")
    shown, previewed = (" ".join(text(each).split()) for each in (mail, preview))
    for fact in (
        "turn 8 of 8, the last",
        "This is the last turn of the game. Still unscored: S1 (1 point).",
        "6 with goals",
        "homes up to 2, offices up to 4",
        "W1 1",
        "Unseen tiles: none.",
    ):
        assert fact in shown
    assert f"For {rival.name}, W1 gets −1 a floor" in previewed
    assert "That scores 1 point: 1 from roofs and 0 from contracts." in previewed
