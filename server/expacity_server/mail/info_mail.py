"""What a player can look up by mail: their games, the rules and the cards."""

import re
from collections.abc import Iterator
from itertools import accumulate

from expacity_engine.api_documents import ListedDoc
from expacity_engine.documents import describe_cards
from expacity_engine.phrase import Card, Joined, Listed, Phrase, Plural, Text
from expacity_engine.rulebook import rules_page
from expacity_engine.wording import amounts, cards, clubs, position

from ..notices import kinds
from ..times import in_zone, read_stamp
from . import samples
from .blocks import Block, Heading, Link, Links, Paragraph, Row, Rows, Title
from .escaping import defused, defused_doc
from .scene import Scene

MAX_GAMES = 20
CONTRACT_CHARACTERS = 15_000
"""With these two, a mail that shows every topic is still not clipped."""

_NOTHING_DONE = Phrase(
    "Your mail was no reply to one of ours, and anyone could have sent it, so nothing in it was"
    " played or changed."
)
_HOW_TO_PLAY = Phrase(
    "To play, tap a game's link and send the mail that opens. The answer shows the position:"
    " reply to it with your orders. A reply to your latest turn mail works too."
)
_LINKS = {
    "turn": [(Phrase("Play in this game"), "board")],
    "invitation": [(Phrase("Accept"), "join"), (Phrase("Turn it down"), "decline")],
    None: [(Phrase("See this game"), "board")],
}


def overview(scene: Scene, notice: kinds.Overview, _: object) -> Iterator[Block]:
    yield Title(Phrase("Your games"), defused(scene.player.name))
    yield Paragraph(_NOTHING_DONE, "notice")
    if notice.last_words:
        yield Paragraph(notice.last_words, "alert")
    yield from _games(scene)
    yield Heading(Phrase("What you can reply"))
    yield from samples.WITHOUT_A_GAME


def shown(scene: Scene, topics: list[str]) -> Iterator[Block]:
    if "games" in topics:
        yield Heading(Phrase("Your games"))
        yield from _games(scene)
    if "rules" in topics:
        yield from _rules(scene)
    if "cards" in topics:
        yield from _cards(scene)


def linked(games: list[ListedDoc]) -> list[ListedDoc]:
    """Those of a player's games that a list gives a link."""
    return [game for game in games[:MAX_GAMES] if game["status"] in ("waiting", "running")]


def _games(scene: Scene) -> Iterator[Block]:
    if not scene.games:
        yield Paragraph(Phrase("You have no game yet."))
    elif scene.game_secrets:
        yield Paragraph(_HOW_TO_PLAY)
    for game in scene.games[:MAX_GAMES]:
        rated = clubs.IS_RATED if game["rated"] else None
        yield Rows([Row(game["id"], Joined(" · ", [_state(scene, game), rated, _players(game)]))])
        if secret := scene.game_secrets.get(game["id"]):
            links = _LINKS[game["waits_for_you"]]
            yield Links(
                [Link(label, scene.mailto(typed, game["id"], secret)) for label, typed in links],
                is_aside=not game["waits_for_you"],
            )
    if len(scene.games) > MAX_GAMES:
        more = Phrase("Only {most} are listed; those that wait for you come first.", most=MAX_GAMES)
        yield Paragraph(more)


def _state(scene: Scene, game: ListedDoc) -> Text:
    if game["waits_for_you"] == "invitation":
        return Phrase("You are invited")
    if game["to_move"]:
        mover = Phrase("{name} to move", name=defused(game["to_move"]))
        deadline = game["deadline"] and in_zone(read_stamp(game["deadline"]), scene.player.timezone)
        due = position.due(deadline) if deadline else None
        return Joined(", ", [position.YOUR_TURN if game["waits_for_you"] else mover, due])
    if game["winners"]:
        return position.who_won(defused_doc(game["winners"]))
    return position.STATUS_NAMES[game["status"]]


def _players(game: ListedDoc) -> Text:
    players = position.listed_players(defused_doc(game))
    return Joined(", ", players) if game["turn"] else Listed(players)


def _rules(scene: Scene) -> Iterator[Block]:
    """The manual's page, with its lines joined so that a phone can wrap them."""
    for part in rules_page(scene.language).strip().split("\n\n"):
        if part.startswith("#"):
            yield Heading(defused(part.lstrip("# ")))
        elif part.startswith("- "):
            yield Rows([Row("", _flowing(item)) for item in re.split(r"(?m)^- ", part)[1:]])
        elif part.startswith("|"):
            body = [map(_flowing, line.strip("|").split("|")) for line in part.splitlines()[2:]]
            yield Rows([Row(name, Joined(": ", rest)) for name, *rest in body])
        else:
            yield Paragraph(_flowing(part))


def _flowing(markdown: str) -> str:
    return defused(" ".join(markdown.replace("**", "").replace("`", "'").split()))


def _cards(scene: Scene) -> Iterator[Block]:
    """Paragraphs, since a table's markup for the largest rule set would get the mail clipped."""
    assert scene.rules
    box = defused_doc(describe_cards(scene.rules, scene.language))
    yield Heading(Phrase("Modifiers of “{name}”", name=box["name"]))
    for tile in box["modifiers"]:
        count = Plural("{n} tile", "{n} tiles", tile["tiles"])
        yield _card(tile["id"], count, cards.tile_use(tile["id"], tile))
    yield Heading(Phrase("Goals"))
    for goal in box["goals"]:
        yield _card(goal["id"], amounts.points(goal["points"]), goal["text"])
    yield Heading(Phrase("Contracts"))
    lengths = accumulate(len(card["id"] + card["text"]) for card in box["contracts"])
    fitting = sum(length <= CONTRACT_CHARACTERS for length in lengths)
    for card in box["contracts"][:fitting]:
        yield _card(card["id"], amounts.points(card["points"]), card["text"])
    if rest := len(box["contracts"]) - fitting:
        yield Paragraph(
            Plural(
                "{n} more does not fit in a mail. A turn mail explains each that you hold.",
                "{n} more do not fit in a mail. A turn mail explains each that you hold.",
                rest,
            )
        )


def _card(name: str, value: Text, text: Text) -> Paragraph:
    return Paragraph(Joined(": ", [cards.remarked(Card(name), value), text]))
