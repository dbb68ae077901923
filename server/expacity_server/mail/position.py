"""The parts of a mail that show a game. The words are the engine's; this lays them out."""

from collections.abc import Iterable, Iterator

from expacity_engine.api_documents import ViewDoc
from expacity_engine.documents import ContractDoc, PlayerDoc, RoofDoc, YouDoc
from expacity_engine.notation import tidy
from expacity_engine.phrase import Card, Joined, Phrase, Plural, Text
from expacity_engine.told import ToldEvent
from expacity_engine.wording import amounts, cards, clubs, full_stop, outlook, position, turns

from .blocks import Block, Board, Heading, Paragraph, Row, Rows
from .escaping import defused
from .scene import Scene

FIRST_TURNS = 3
"""For so many turns in a game, a player gets the help for beginners and the whole legend."""
TALK_REMARKS = 20
TALK_CHARACTERS = 3000
"""A mail brings the latest remarks that keep within both."""


def turns_seen(view: ViewDoc) -> float:
    """How many turns, anyone's, have passed since the reader sat down.

    For a substitute it is an estimate, since a tenure is counted in events.
    """
    if not view["you"]:
        return 0
    tenures = view["seats"][view["you"]["seat"]]["tenures"]
    missed = tenures[-1]["first_event"] / view["version"] if len(tenures) > 1 else 0
    return (view["turn"] - 1) * (1 - missed)


def is_beginner(view: ViewDoc) -> bool:
    return turns_seen(view) < FIRST_TURNS * len(view["players"])


def is_bots_move(view: ViewDoc) -> bool:
    """Whether the reader's seat is to move, and they are away from it or have resigned."""
    you = view["you"]
    return bool(you and view["to_move"] == you["name"] and view["seats"][you["seat"]]["bot"])


def story(scene: Scene, heading: Phrase, events: Iterable[ToldEvent]) -> Iterator[Block]:
    news = turns.news(events, scene.item.row.seat)
    return _section(heading, [Row("", defused(e["text"]), seat=e.get("seat")) for e in news])


def talk(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    seats = {player["name"]: player["seat"] for player in view["players"]}
    rows, room = [], TALK_CHARACTERS
    for remark, speaker in reversed(scene.talk[-TALK_REMARKS:]):
        name, text = defused(speaker), defused(remark.text, scene.language)
        if (room := room - len(tidy(text))) < 0:
            break
        said = Phrase("{name}: “{text}”", name=name, text=text)
        rows.append(Row("", said, seat=seats.get(name)))
    if earlier := len(scene.talk) - len(rows):
        left_out = Plural(
            "{n} earlier remark is on the game's page.",
            "{n} earlier remarks are on the game's page.",
            earlier,
        )
        rows.append(Row("", left_out))
    return _section(Phrase("Table talk"), rows[::-1])


def city(view: ViewDoc, *, explained: bool = False) -> Iterator[Block]:
    if view["tiles"]:
        yield from (Heading(position.CITY), Board(view, explained or is_beginner(view)))


def draw(view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    """The two tiles or contracts that wait for a `keep`."""
    rows = [_contract(each) for each in you["offered"]] or [_tile(view, t) for t in you["offer"]]
    numbered = [
        row._replace(name=Phrase("No. {number}, {card}", number=number, card=row.name))
        for number, row in enumerate(rows, 1)
    ]
    return _section(Phrase("Your draw"), numbered, is_vital=True)


def holdings(view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    own = position.own_player(view)
    assert own
    reserve = Phrase("{blocks} more in reserve", blocks=own["reserve"])
    blocks = Row(position.supply(own), Joined(". ", [reserve, position.height_limits(you)]))
    yield from _section(
        position.YOUR_HAND, [*(_tile(view, tile) for tile in you["hand"]), blocks], is_vital=True
    )
    yield from _section(position.YOUR_ROOFS, [_roof(roof) for roof in you["roofs"]])
    yield from _section(position.YOUR_CONTRACTS, [_contract(each) for each in you["contracts"]])


def prospects(view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    """What the rivals stand to score, and which tiles may yet come."""
    rows = [
        Row(rival["name"], cards.roofs_in_brief(rival["roofs"]), seat=rival["seat"])
        for rival in position.rivals(view)
        if rival["roofs"]
    ]
    yield from _section(outlook.RIVALS_ROOFS, rows)
    yield Paragraph(full_stop(outlook.unseen_line(you)))


def last_turn(view: ViewDoc) -> Iterator[Block]:
    if warning := outlook.last_turn(view):
        yield Paragraph(full_stop(warning), "alert")


def effects(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """What the orders of a preview change."""
    if scene.effects:
        rows = [Row("", change) for change in outlook.changes(scene.effects)]
        yield from _section(Phrase("What that changes"), rows)
        yield Paragraph(full_stop(outlook.total(scene.effects, view)), "notice")


def goals(view: ViewDoc) -> Iterator[Block]:
    rows = [
        Row(Card(goal["id"]), cards.goal_with_counts(goal), amounts.points(goal["points"]))
        for goal in view["goals"]
    ]
    return _section(Phrase("Goals"), rows)  # The longer heading could wrap into the order `end`.


def scores(view: ViewDoc) -> Iterator[Block]:
    def detail(player: PlayerDoc) -> Phrase:
        parts = outlook.with_goals(player), position.stock(player), outlook.limits_of(player)
        return Joined("; ", parts)

    return _section(position.SCORES, [_score(view, p, detail(p)) for p in view["players"]])


def final_scores(view: ViewDoc) -> Iterator[Block]:
    rows = [_score(view, p, position.score_breakdown(p)) for p in position.ranked(view)]
    return _section(Phrase("Final scores"), rows)


def terms(view: ViewDoc) -> Iterator[Block]:
    if said := list(clubs.terms(view)):
        yield Paragraph(Joined(" ", said))


def commitment(view: ViewDoc) -> Paragraph:
    return Paragraph(Phrase("Commitment: {hash}", hash=view["commitment"]), "small")


def proof(view: ViewDoc) -> Iterator[Block]:
    """What `expacity verify` can later hold the host to."""
    yield commitment(view)
    if view["fingerprint"]:
        yield Paragraph(Phrase("Fingerprint: {hash}", hash=view["fingerprint"]), "small")


def _section(heading: Phrase, rows: list[Row], *, is_vital: bool = False) -> Iterator[Block]:
    if rows:
        yield from (Heading(heading), Rows(rows, is_vital))


def _tile(view: ViewDoc, tile: str) -> Row:
    adds = view["modifiers"].get(tile)
    return Row(Card(tile) if adds else cards.tile_in_brief(tile, None), cards.tile_use(tile, adds))


def _roof(roof: RoofDoc) -> Row:
    return Row(roof["at"], cards.roof_in_full(roof), amounts.points(roof["points"]))


def _contract(card: ContractDoc) -> Row:
    return Row(Card(card["id"]), cards.contract_with_progress(card), amounts.points(card["points"]))


def _score(view: ViewDoc, player: PlayerDoc, detail: Text) -> Row:
    name = position.player_name(view, player)
    return Row(name, detail, amounts.points(player["score"]), player["seat"])
