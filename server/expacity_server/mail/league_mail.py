"""The mails of a league."""

from collections.abc import Callable, Iterator

from expacity_engine.club_documents import StandingDoc
from expacity_engine.phrase import Joined, Listed, Phrase, Plural, Text
from expacity_engine.wording import clubs, full_stop

from ..games.ratings import YOUNG
from ..notices import kinds
from . import account_mail, instructions
from .blocks import Block, Heading, Paragraph, Row, Rows, Sample, Title
from .escaping import defused
from .scene import Scene

MOST_ROWS = 30
"""Of a table or a list of names. The reader's own row comes too."""

ORGANISER_NEWS: dict[type[kinds.Notice], Callable[[Text], Phrase]] = {
    kinds.MemberDeclined: lambda name: Phrase("{name} has declined", name=name),
    kinds.NotReached: lambda name: Phrase("your invitation did not reach {name}", name=name),
    kinds.AnswersMissing: lambda _: Phrase("some have still not answered"),
    kinds.SeatVacated: lambda name: Phrase("{name} has resigned", name=name),
    kinds.PlayerAway: lambda name: Phrase("{name} has stopped playing", name=name),
    kinds.SubstituteDeclined: lambda name: Phrase("{name} will not be a substitute", name=name),
}


def invitation(scene: Scene, notice: kinds.Notice, _: None) -> Iterator[Block]:
    league = scene.shown_league
    is_reminder = isinstance(notice, kinds.LeagueReminder)
    title = Phrase("Your place still waits") if is_reminder else Phrase("You are invited")
    yield Title(title, clubs.title(league))
    offer = Phrase(
        "{name} invites you to a league of Expacity. One answer does for the whole season.",
        name=league["organiser"] or Phrase("someone"),
    )
    yield Paragraph(offer, "notice")
    yield from account_mail.how_to_answer(scene)
    yield Heading(Phrase("How it is played"))
    yield Paragraph(Joined(" ", clubs.league_terms(league)))
    yield account_mail.pace(league["options"])
    yield Paragraph(full_stop(clubs.progress(league)))
    yield instructions.rules(scene)
    yield from account_mail.in_a_shell(scene, f"expacity league join {scene.league_id}")


def started(scene: Scene, *_: object) -> Iterator[Block]:
    league = scene.shown_league
    yield Title(Phrase("The league has started"), clubs.title(league))
    name = defused(scene.player.name)
    own = [it for it in league["tables"] if any(seat["name"] == name for seat in it["seats"])]
    count = len(league["standings"])
    dealt = Plural(
        "Its games are dealt, for {n} player.", "Its games are dealt, for {n} players.", count
    )
    mailed = Phrase("Each of yours tells you when it is your turn.") if own else None
    yield Paragraph(Joined(" ", [dealt, mailed]), "notice")
    if own:
        yield Heading(Phrase("Your tables, in the order of turns"))
        yield Rows([Row(it["id"], Listed(seat["name"] for seat in it["seats"])) for it in own])
    yield Paragraph(Joined(" ", [*clubs.league_terms(league), clubs.HOW_IT_COUNTS]))
    yield from instructions.league_words(scene)
    yield from instructions.league_link(scene)


def over(scene: Scene, *_: object) -> Iterator[Block]:
    league = scene.shown_league
    yield Title(Phrase("The season is over"), clubs.title(league))
    yield from table(scene)
    if league["you_organise"] and scene.has_pages:
        yield Sample(Phrase("For the next season"), f"expacity league next {scene.league_id}")


def left_out(scene: Scene, *_: object) -> Iterator[Block]:
    yield Title(Phrase("The league has started"), clubs.title(scene.shown_league))
    yield Paragraph(clubs.LEFT_OUT, "notice")


def called_off(scene: Scene, notice: kinds.LeagueCalledOff, _: None) -> Iterator[Block]:
    yield Title(Phrase("The league is called off"), clubs.title(scene.shown_league))
    yield Paragraph(Phrase("It will not be played, since {why}.", why=notice.why), "notice")


def organiser_news(scene: Scene, news: kinds.OrganiserNews, _: None) -> Iterator[Block]:
    league = scene.shown_league
    yield Title(Phrase("News of your league"), clubs.title(league))
    name = defused(scene.names[0]) if scene.names[0] else Phrase("someone")
    said = Phrase("News: {news}", news=ORGANISER_NEWS[type(news)](name))
    yield Paragraph(full_stop(said), "notice")
    if league["status"] == "waiting":
        absent = [it for it in league["members"] if it["state"] == "invited"][:MOST_ROWS]
        yield Paragraph(full_stop(clubs.progress(league)))
        yield Rows([Row(it.get("invited_as", ""), it.get("invitation_text", "")) for it in absent])
        yield Paragraph(Phrase("You can invite others, or begin with those who have joined."))
    elif vacant := [row for row in league["pace"] if row["vacant"]][:MOST_ROWS]:
        yield Rows([Row(row["name"], clubs.pace(row)) for row in vacant])
        yield Paragraph(Phrase("A bot plays a vacant seat until you name a substitute."))
    yield from instructions.league_words(scene)
    yield from instructions.league_link(scene)
    yield Sample(instructions.IN_A_SHELL, f"expacity league show {scene.league_id}")


def table(scene: Scene) -> Iterator[Block]:
    """The reader's division, or for an organiser who does not play, the top of each."""
    if not scene.league:
        return
    league, name = scene.shown_league, defused(scene.player.name)
    where = Phrase("This is the league {league}.", league=clubs.title(league))
    yield Paragraph(Joined(" ", [where, full_stop(clubs.progress(league))]), "notice")
    if league["status"] in ("waiting", "cancelled"):
        yield from instructions.league_link(scene)
        return
    divisions = clubs.by_division(league["standings"])
    own = [it for it in divisions if any(row["name"] == name for row in it[1])] or divisions
    for heading, rows in own:
        most = MOST_ROWS // len(own)
        shown = [row for at, row in enumerate(rows) if at < most or row["name"] == name]
        yield from (Heading(heading), Rows([_standing(row) for row in shown]))
        if rest := len(rows) - len(shown):
            yield Paragraph(
                Plural("{n} more is not shown.", "{n} more are not shown.", rest), "small"
            )
    yield Paragraph(clubs.HOW_IT_COUNTS, "small")
    yield from instructions.league_link(scene)


def rating(scene: Scene) -> Iterator[Block]:
    if scene.rated:
        before, after = scene.rated
        now = Phrase(
            "Your rating is now {rating} ({change:+}).",
            rating=after.rating,
            change=after.rating - before.rating,
        )
        young = Phrase("It is young, since it rests on under {n} results.", n=YOUNG)
        yield Paragraph(Joined(" ", [now, young if after.games < YOUNG else None]))


def _standing(row: StandingDoc) -> Row:
    figures = (Joined(" ", pair) for pair in clubs.standing_columns(row).items())
    return Row(f"{row['rank']}. {row['name']}", Joined(", ", figures))
