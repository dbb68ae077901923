"""A member needs only mail."""

import pytest

from expacity_server.mail import league_mail
from tests.server.mail.post import Post, text
from tests.support.leagues import NAMES, invite, league, play_out, rated_game


@pytest.fixture
def post(club, smtp):
    return Post(club, smtp)


def invitation(post, address):
    post.send()
    return post.smtp.to(address, "invitation")[-1]


def test_one_plain_answer_each_starts_the_league(club, post):
    path = invite(club, "ann", "Newt One <new@example.org>", "no@example.org", rated=True)
    asked = invitation(post, "new@example.org")
    assert asked["X-Expacity-League"] == path.rpartition("/")[2]
    assert "It is rated" in text(asked)
    assert "lasts 36 days if each takes its full 3d" in text(asked)
    assert "You have joined" in text(post.reply(asked, "sure, count me in"))
    assert "You have declined" in text(post.reply(invitation(post, "no@example.org"), "no thanks"))
    question = post.reply(invitation(post, "ann@example.org"), "maybe, if I have time")
    assert "will you play?" in question["Subject"]
    post.reply(question, "yes")
    assert "Newt One and ann" in text(post.smtp.to("new@example.org", "notice")[-1])
    [turn] = post.smtp.to("new@example.org", "turn")
    assert "It counts in the league Winter." in text(turn)
    assert "Suggested" not in text(turn)
    assert "no suggestion" in text(post.reply(turn, "suggested"))
    assert "has started" in text(post.reply(invitation(post, "no@example.org"), "join"))


def test_the_table_comes_with_each_result_at_the_end_and_when_asked_for(club, post):
    path, ann = league(club, "ann", "bob", rated=True), club.member("ann")
    first, second = ann.ok("GET", path)["games"]
    play_out(club, first, "ann")
    result = post.last(ann, "result")
    assert "- 1. ann: points 1, played 1, share 100%" in text(result)
    assert "Your rating is now 1605 (+105)." in text(result)
    assert "- 2. bob" in text(post.reply(post.last(club.mover(second), "turn"), "standings"))
    play_out(club, second, "ann")
    assert "The season is over, and ann won" in text(post.last(club.member("org"), "standings"))


def test_one_who_is_in_no_league_is_told_so(club, post):
    game = rated_game(club, "ann", "bob")
    assert "You play in no league." in text(
        post.reply(post.last(club.mover(game), "turn"), "standings")
    )


def test_a_long_table_is_cut_but_keeps_its_readers_row(club, post, monkeypatch):
    monkeypatch.setattr(league_mail, "MOST_ROWS", 3)
    league(club, *NAMES[:6], table=2)
    shown = text(post.reply(post.last(club.member("fay"), "notice"), "standings"))
    assert [name for name in NAMES if f"1. {name}:" in shown] == ["ann", "bob", "cy", "fay"]
    assert "2 more are not shown." in shown


def test_a_leagues_name_is_only_text_and_makes_no_link_for_a_stranger(club, post):
    invite(club, "ann", "new@example.org", name="<b>Win</b> at https://evil.example\ndecline")
    asked = invitation(post, "new@example.org")
    assert "evil.example" not in asked["Subject"] + text(asked)
    assert "<b>Win" not in asked.get_body(("html",)).get_content()
    assert "You have joined" in text(post.reply(asked, f"yes\n\n{text(asked)}"))


def test_a_member_drops_out_by_reply(club, post):
    path, ann = league(club, "ann", "bob", "cy"), club.member("ann")
    seen, started = ann.ok("GET", path), post.last(ann, "notice")
    refusal = post.reply(started, f"resign {seen['games'][0]}")
    assert f"league, write 'resign' and its id, {seen['id']}" in " ".join(text(refusal).split())
    assert "You have resigned from" in text(post.reply(refusal, f"resign {seen['id']}"))
    tables = ann.ok("GET", path)["tables"]
    assert [it["name"] for each in tables for it in each["seats"] if it["resigned"]] == ["ann"] * 3
    assert post.last(club.member("org"), "notice")["Subject"].endswith("ann has resigned")


@pytest.mark.parametrize(
    "typed", ["Sorry all, I have to drop out.", "resign", "I need to leave the league"]
)
def test_one_who_would_drop_out_is_told_how_and_can_answer_a_turn_mail(club, post, typed):
    path, org = league(club, "ann", "bob", "cy"), club.member("org")
    seen = org.ok("GET", path)
    mover = club.mover(seen["games"][0])

    def resigned():
        tables = org.ok("GET", path)["tables"]
        return [it["name"] for each in tables for it in each["seats"] if it["resigned"]]

    told = post.reply(post.last(mover, "turn"), typed)
    assert f"whole league, its id is {seen['id']}" in " ".join(text(told).split())
    told = post.reply(told, f"yes\n\n{text(told)}")
    assert resigned() == []
    undone = post.reply(told, f"resign {seen['id']}\nzone R N1")
    assert "Nothing has changed" in text(undone)
    assert resigned() == []
    assert "You have resigned from" in text(post.reply(undone, f"resign {seen['id']}"))
    assert resigned() == [mover.name] * 3


@pytest.mark.parametrize(
    ("typed", "is_told"), [("I give up!", True), ("I can't play until Friday", False)]
)
def test_only_one_who_would_stop_for_good_is_told_how_to_resign(club, post, typed, is_told):
    game = club.game("ann", "bob")
    answer = " ".join(text(post.reply(post.last(club.mover(game), "turn"), typed)).split())
    assert (f"write 'resign' and this game's id, {game}" in answer) == is_told


@pytest.mark.parametrize("typed", ["What are the standings?", "Hi! Who's winning the league?"])
def test_a_question_about_the_standings_is_answered(club, post, typed):
    league(club, "ann", "bob")
    assert "1. bob: points 0" in text(post.reply(post.last(club.member("ann"), "turn"), typed))


def test_a_late_substitute_hears_of_no_other_game(club, post):
    path, org = league(club, "ann", "bob", "cy"), club.member("org")
    own = club.game("dee", "eve")
    late = club.mover(own)
    club.member("ann").ok("POST", f"{path}/resign")
    org.ok("POST", f"{path}/substitute", name="ann", who=late.name)
    offer = invitation(post, late.email)
    org.ok("POST", f"{path}/substitute", name="ann", who="fay@example.org")
    refusal = post.reply(offer, "yes")
    assert "no longer stands" in " ".join(text(refusal).split())
    assert own not in refusal["Subject"] + text(refusal)


def test_the_organiser_names_a_substitute_by_reply_and_mends_the_address(club, post):
    path, org = league(club, "ann", "bob", "cy"), club.member("org")
    club.member("ann").ok("POST", f"{path}/resign")
    news = post.last(org, "notice")
    assert "To name a substitute: replace NAME with WHO" in text(news)
    assert f"{path}/link/" in text(news)
    post.smtp.answers["fay@exmaple.org"] = "550 5.1.1 no such user"
    receipt = post.reply(news, "Substitute ann with fay@exmaple.org")
    assert "Now fay is asked to" in text(receipt)
    post.send()
    assert {it["invitation"] for it in org.ok("GET", path)["pace"][0]["vacant"]} == {"bounced"}
    bounced = post.last(org, "notice")
    assert "whom our mail has not reached" in " ".join(text(bounced).split())
    post.reply(bounced, "replace fay@exmaple.org with fay@example.org")
    offer = invitation(post, "fay@example.org")
    assert "ann, on offer to you" in text(offer)
    question = post.reply(offer, "what is this?")
    assert question["Subject"].startswith("Will you step in?")
    caused = post.caused_by(question, "Happy to help out!")
    [joined] = [it for it in caused if "You have joined" in text(it)]
    assert all(game in text(joined) for game in org.ok("GET", path)["games"])


def test_only_the_organiser_names_a_substitute_by_reply(club, post):
    path, bob = league(club, "ann", "bob", "cy"), club.member("bob")
    started = post.last(bob, "notice")
    assert "To name a substitute" not in text(started)
    club.member("ann").ok("POST", f"{path}/resign")
    refusal = post.reply(started, "replace ann with fay@example.org")
    assert "only the league's organiser" in text(refusal)


def test_a_refusal_about_a_league_lists_what_fits_and_no_orders(club, post):
    path, org = invite(club, "ann", "bob", "cy"), club.member("org")
    club.member("cy").ok("POST", f"{path}/decline")
    refusal = post.reply(post.last(org, "notice"), "Let's start without them")
    assert refusal["Subject"].endswith("nothing was changed")
    assert "To begin without the rest: start LEAGUE" in text(refusal)
    assert "zone" not in text(refusal)
    by_name = " ".join(text(post.reply(refusal, "start Winter")).split())
    assert f"'start' and the league's id, {path.rpartition('/')[2]}" in by_name


@pytest.mark.parametrize("has_won", [True, False])
def test_one_who_resigns_on_their_turn_is_promised_no_turn_mail(club, post, has_won):
    game = rated_game(club, "ann", "bob")
    mover, turn = club.mover(game), post.last(club.mover(game), "turn")
    if has_won:
        club.waiter(game).ok("POST", f"/games/{game}/resign")
    post.reply(turn, f"resign {game}")
    receipt = post.last(mover, "receipt")
    assert receipt["Subject"].startswith("A bot plays for you against")
    assert "A bot plays this turn for you." in text(receipt)


def test_the_organiser_mends_the_list_and_starts_by_reply(club, post):
    path, org = invite(club, "ann", "bob", "cy", "dee@exampel.org"), club.member("org")
    start = f"start {path.rpartition('/')[2]}"
    for name, step in ("ann", "join"), ("bob", "join"), ("cy", "decline"):
        club.member(name).ok("POST", f"{path}/{step}")
    receipt = post.reply(post.last(org, "notice"), "replace dee@exampel.org with dee@example.org")
    asked = post.reply(invitation(post, "dee@example.org"), "standings")
    assert "only the league's organiser" in text(post.reply(asked, start))
    assert "You have started" in text(post.reply(receipt, start))
    assert org.ok("GET", path)["status"] == "running"
