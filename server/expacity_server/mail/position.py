"""The parts of a mail that show a game: its news, its city, the player's cards and the scores."""

from collections.abc import Iterable, Iterator

from expacity_engine import board
from expacity_engine.api_documents import ViewDoc
from expacity_engine.cards import LOTS, NOUNS
from expacity_engine.documents import ContractDoc, GoalDoc, PlayerDoc, YouDoc
from expacity_engine.wording import counted, listed

from .blocks import Block, Board, Heading, Paragraph, Row, Rows
from .scene import Event, Scene

_ROUTINE = ("ended", "kept-tile", "kept-contract")


def story(scene: Scene, heading: str, events: Iterable[Event]) -> Iterator[Block]:
    """Events, less those that say nothing: rivals end every turn, and keep what nobody sees."""
    rows = [
        Row("", event["text"], seat=event.get("seat"))
        for event in events
        if event["type"] not in ("created", "joined")
        and (event["type"] not in _ROUTINE or event["seat"] == scene.mail.seat)
    ]
    if rows:
        yield from (Heading(heading), Rows(rows))


def talk(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    seats = {player["name"]: player["seat"] for player in view["players"]}
    if scene.talk:
        yield Heading("Table talk")
        yield Rows(
            [Row("", f"{r['name']}: “{r['text']}”", seat=seats.get(r["name"])) for r in scene.talk]
        )


def city(view: ViewDoc) -> Iterator[Block]:
    if view["tiles"]:
        yield from (Heading("The city"), Board(view))


def draw(view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    """The two tiles or contracts that wait for a `keep`."""
    rows = [_contract(each) for each in you["offered"]] or [_tile(view, t) for t in you["offer"]]
    if rows:
        yield Heading("Your draw")
        yield Rows([row._replace(name=f"No. {n}, {row.name}") for n, row in enumerate(rows, 1)])


def holdings(view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    own = next(player for player in view["players"] if player["seat"] == you["seat"])
    caps = listed(f"{NOUNS[lot]}s to {counted(cap, 'floor')}" for lot, cap in you["caps"].items())
    blocks = Row(
        f"{counted(own['supply'], 'block')} in supply",
        f"{own['reserve']} more in reserve; you may raise {caps}",
    )
    yield from (Heading("Your hand"), Rows([*(_tile(view, tile) for tile in you["hand"]), blocks]))
    if you["roofs"]:
        yield Heading("If roofed now")
        yield Rows(
            [
                Row(
                    r["at"], r["text"] + ("" if r["ready"] else " (too low yet)"), _pts(r["points"])
                )
                for r in you["roofs"]
            ]
        )
    if you["contracts"]:
        yield from (Heading("Your contracts"), Rows([_contract(c) for c in you["contracts"]]))


def goals(view: ViewDoc) -> Iterator[Block]:
    if view["goals"]:
        yield from (Heading("Goals"), Rows([_goal(goal) for goal in view["goals"]]))


def scores(view: ViewDoc) -> Iterator[Block]:
    yield Heading("Scores")
    yield Rows([_score(view, player, _stock(player)) for player in view["players"]])


def final_scores(view: ViewDoc) -> Iterator[Block]:
    ranked = sorted(view["players"], key=lambda p: (p["name"] not in view["winners"], -p["score"]))
    yield Heading("Final scores")
    yield Rows([_score(view, player, _breakdown(player)) for player in ranked])


def proof(view: ViewDoc) -> Iterator[Block]:
    """What `expacity verify` can later hold the host to."""
    yield Paragraph(f"Commitment: {view['commitment']}", "small")
    if view["fingerprint"]:
        yield Paragraph(f"Fingerprint: {view['fingerprint']}", "small")


def _tile(view: ViewDoc, tile: str) -> Row:
    if tile in LOTS:
        return Row(f"{tile} ({board.LETTERS[tile]})", f"a lot for {NOUNS[tile]}s")
    adds = view["modifiers"][tile]
    home, office = board.values(adds).split("/")
    return Row(tile, f"next to it, homes get {home} a floor and offices {office}")


def _contract(contract: ContractDoc) -> Row:
    state = "ready" if contract["claimable"] else f"{contract['have']} of {contract['need']}"
    return Row(contract["id"], f"{contract['text']} ({state})", _pts(contract["points"]))


def _goal(goal: GoalDoc) -> Row:
    counts = ", ".join(f"{name} {count}" for name, count in goal["counts"].items())
    return Row(goal["id"], f"counts {goal['text']} ({counts})", _pts(goal["points"]))


def _score(view: ViewDoc, player: PlayerDoc, detail: str) -> Row:
    is_own = view["you"] and view["you"]["seat"] == player["seat"]
    tag = " (resigned)" if player["resigned"] else " (you)" if is_own else ""
    return Row(player["name"] + tag, detail, _pts(player["score"]), player["seat"])


def _stock(player: PlayerDoc) -> str:
    blocks, held = counted(player["supply"], "block"), counted(player["contracts"], "contract")
    return f"{blocks}, {held} in hand, {len(player['claimed'])} claimed"


def _breakdown(player: PlayerDoc) -> str:
    return " + ".join(f"{points} from {source}" for source, points in player["points"].items())


def _pts(points: int) -> str:
    return counted(points, "point")
