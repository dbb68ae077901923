"""Split `mail` into notices, deliveries and reply secrets. Add tenures and the time of the end.

It imports none of the server's code, which will change while this must not.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice, zip_longest
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Row = sa.Row[Any]

_PAGE = 1000
_KINDS = {
    "invitation": "Invited",
    "turn": "YourTurn",
    "reminder": "TurnReminder",
    "timeout": "TimedOut",
    "kept": "TileKept",
    "result": "GameOver",
    "digest": "Digest",
    "info": "NewLink",
    "confirm": "ConfirmAddress",
    "login": "SignInCode",
    "alias": "StrangeSender",
}
_SAME_FACTS = ("plan", "since", "missed", "away", "address")
_WAYS = "You can replace them, start without them, or cancel the game."
_SENTENCES = {
    "Declined": f"ABOUT has declined. {_WAYS}",
    "OpenSeatExpired": f"The invitation for an open seat has expired. {_WAYS}",
    "InvitationExpired": f"The invitation for ABOUT has expired. {_WAYS}",
    "OfferDeclined": "ABOUT will not take over your seat.",
    "TookOver": "ABOUT has taken over from OTHER",
    "Resigned": "ABOUT has resigned, and a bot plays that seat on.",
    "CancelAsked": "ABOUT would like to cancel this game. It ends if everyone asks to cancel.",
}
"""Every sentence that schema 0001 stored in a mail of the kind `notice`."""
_OUT_OF_TURN = "it is {name}'s turn; wait, or store your orders as a plan"
"""The one refusal of a reply that names another player. As a phrase, erasure can reach it."""


def upgrade() -> None:
    _rename_tables()
    op.add_column("game", sa.Column("finished_at", sa.Double()))
    with op.batch_alter_table("seat") as seat:
        seat.drop_index("ix_seat_heir_id")
        seat.drop_constraint("fk_seat_heir_id", type_="foreignkey")
        seat.alter_column("heir_id", new_column_name="substitute_id")
        seat.add_column(sa.Column("heard_at", sa.Double(), nullable=False, server_default="0"))
        seat.add_column(sa.Column("heard_id", sa.Integer(), nullable=False, server_default="0"))
    with op.batch_alter_table("seat") as seat:
        seat.create_index("ix_seat_substitute_id", ["substitute_id"])
        seat.create_foreign_key(
            "fk_seat_substitute_id", "player", ["substitute_id"], ["id"], ondelete="SET NULL"
        )
    _note_bounces()
    _note_ends()
    _note_tenures()
    _split_mail()
    op.drop_table("mail")


def _note_bounces() -> None:
    """A bounce was stored as a sentence. Now only its status is."""
    op.add_column(
        "player", sa.Column("came_back", sa.Boolean(), nullable=False, server_default="0")
    )
    for player in _sql("SELECT id, bounce FROM player WHERE bounce IS NOT NULL").all():
        if found := re.fullmatch(r"a mail came back undelivered \((.*)\)", player.bounce):
            status = "?" if found[1] == "no status given" else found[1]
            marking = "UPDATE player SET bounce = :status, came_back = true WHERE id = :id"
            _sql(marking, status=status, id=player.id)


def _note_ends() -> None:
    last = "game_event.game_id = game.id AND seq = version AND status IN ('finished', 'cancelled')"
    for end in _sql(f"SELECT game.id, time FROM game JOIN game_event ON {last}").all():
        _sql("UPDATE game SET finished_at = :at WHERE id = :id", at=_seconds(end.time), id=end.id)


def _note_tenures() -> None:
    """Only the notices of a hand-over remember who held a seat before, while they are kept."""
    tenure = _create(
        "tenure",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("player_id", sa.Integer()),
        sa.Column("first_event", sa.Integer(), nullable=False),
        sa.Column("last_event", sa.Integer()),
        key=["game_id", "seat", "number"],
        indexed=["player_id"],
        refers={"game_id": ("game", None), "player_id": ("player", "SET NULL")},
    )
    holders: dict[str, dict[int, list[dict[str, Any]]]] = defaultdict(dict)
    for seat in _sql("SELECT * FROM seat WHERE state = 'joined'"):
        now = {"name": seat.name, "player_id": seat.player_id, "last_event": None}
        holders[seat.game_id][seat.number] = [now]
    for copies in reversed(_hand_overs()):
        _add_earlier_holder(holders[copies[0].game_id], copies)
    joins = _sql("SELECT game_id, seq, body FROM game_event WHERE seq BETWEEN 2 AND 5")
    joined = {(event.game_id, _joiner(event.body)): event.seq for event in joins}
    rows = []
    for game, seats in holders.items():
        for seat_number, held in seats.items():
            first = joined.get((game, seat_number), 1)
            for number, holder in enumerate(held):
                place = {"game_id": game, "seat": seat_number, "number": number}
                rows.append(holder | place | {"first_event": first})
                first = (holder["last_event"] or 0) + 1
    op.bulk_insert(tenure, rows)


def _joiner(body: str) -> int | None:
    """A damaged log must not keep the other games from being upgraded."""
    try:
        event = json.loads(body)
        return int(event["seat"]) if event["type"] == "joined" else None
    except (ValueError, LookupError, TypeError):
        return None


def _hand_overs() -> list[list[Row]]:
    """For each, the copies of its notice that went to the people at the table."""
    found = defaultdict(list)
    for mail in _mails("kind = 'notice'"):
        if _sentence(mail.facts["text"])[0] == "TookOver":
            found[mail.game_id, mail.created_at, mail.facts["text"]].append(mail)
    return list(found.values())


def _add_earlier_holder(seats: dict[int, list[dict[str, Any]]], copies: list[Row]) -> None:
    mail = copies[0]
    _, names = _sentence(mail.facts["text"])
    # Whoever left got a copy for a seat that is no longer theirs, unless they take no mail.
    own = next((c for c in copies if c.player_id != seats[c.seat][0]["player_id"]), None)
    named = (number for number, held in seats.items() if held[0]["name"] == names["about"])
    if (seat := own.seat if own else next(named, None)) is None:
        return
    player = own.player_id if own else _player_called(names["other"], mail)
    name = _sql("SELECT name FROM player WHERE id = :id", id=player).scalar()
    earlier = {"name": name or f"erased:{seat + 1}", "player_id": player}
    seats[seat].insert(0, earlier | {"last_event": _last_event_before(mail)})


def _last_event_before(mail: Row) -> int:
    """Events are timed to the second. Within the mail's own, those of earlier turns came first."""
    second = f"{datetime.fromtimestamp(mail.created_at, UTC):%Y-%m-%dT%H:%M:%SZ}"
    log = _sql("SELECT * FROM game_event WHERE game_id = :id ORDER BY seq", id=mail.game_id)
    last, turn = 1, 0
    for event in log.all():
        ends_turn = '"type":"kept-tile"' in event.body
        if event.time >= second and turn >= mail.turn and not ends_turn:
            break
        last = event.seq
        turn += '"type":"started"' in event.body or '"type":"ended"' in event.body
    return last


def _split_mail() -> None:
    notice, delivery, reply_secret = _create_queue()
    digests = {part: m.id for m in _mails("kind = 'digest'") for part in m.facts["parts"]}
    where = ("id", "player_id", "game_id", "seat", "turn", "created_at")
    way = ("id", "address", "status", "send_at", "attempts", "failing_at", "deferred_at", "error")
    heard, mails = {}, _mails("true")
    while page := list(islice(mails, _PAGE)):
        rows: dict[sa.Table, list[dict[str, Any]]] = {notice: [], delivery: [], reply_secret: []}
        for mail in page:
            old = mail._asdict()
            rows[notice].append(
                {"about_id": None, "other_id": None, **{n: old[n] for n in where}, **_notice(mail)}
            )
            held = {"for_digest": bool(mail.digest), "digest_id": digests.get(mail.id)}
            rows[delivery].append(
                {"notice_id": mail.id, "channel": "mail", **held, **{n: old[n] for n in way}}
            )
            rows[reply_secret].append(
                {"delivery_id": mail.id, "secret": mail.secret, "used": bool(mail.used)}
            )
            if mail.status == "sent" and "heard" in mail.facts:
                heard[mail.game_id, mail.player_id] = mail.facts["heard"]
        for table, its_rows in rows.items():
            op.get_bind().execute(table.insert(), its_rows)
    for (game, player), (time, remark) in heard.items():
        _note_heard(game, player, _seconds(time), remark)
    if op.get_bind().dialect.name == "postgresql":
        for name in ("notice", "delivery"):
            _sql(f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}")


def _notice(mail: Row) -> dict[str, Any]:
    """The columns that say what a mail is about. A queued answer keeps its English."""
    facts = mail.facts
    if mail.kind == "notice":
        kind, names = _sentence(facts["text"])
        erased = re.search(r"erased:(\d)", " ".join(names.values()))
        people = {f"{role}_id": _player_called(name, mail) for role, name in names.items()}
        return {"kind": kind, "facts": {"seat": erased and int(erased[1]) - 1}, **people}
    if mail.kind in ("receipt", "refusal"):
        counts = {"chain": facts.get("chain", 0), "blanks": facts.get("blanks", 0)}
        spent = counts | {"error": "" if mail.kind == "refusal" else None}
        if named := re.fullmatch(_OUT_OF_TURN.format(name=r"(\S+)"), facts.get("error", "")):
            phrase = {"form": "Phrase", "template": _OUT_OF_TURN, "args": {"name": named[1]}}
            facts = facts | {"error": phrase}
        return {"kind": "Answer", "facts": spent | facts if mail.status == "queued" else spent}
    if "substitute_for" in facts:
        return {"kind": "SeatOffered", "facts": {"seat": facts["substitute_for"]}}
    kind = "InvitationReminder" if facts.get("invitation") else _KINDS[mail.kind]
    return {"kind": kind, "facts": {name: facts[name] for name in _SAME_FACTS if name in facts}}


def _sentence(text: str) -> tuple[str, dict[str, str]]:
    """The kind that fits best, and its names. Erasing a player called `will` changed words too."""
    words = text.split()

    def misfits(kind: str) -> int:
        return sum(word != its for word, its in zip_longest(words, _SENTENCES[kind].split()))

    kind = min(_SENTENCES, key=misfits)
    found = dict(zip(_SENTENCES[kind].split(), words, strict=False))
    names = {"about": found.get("ABOUT", ""), "other": found.get("OTHER", "").removesuffix(".")}
    return kind, names


def _player_called(name: str, mail: Row) -> int | None:
    query = "SELECT id FROM player WHERE name_key = :key AND created_at <= :then"
    key = unicodedata.normalize("NFKC", name).casefold()
    return _sql(query, key=key, then=mail.created_at).scalar() if name else None


def _note_heard(game: str, player: int, second: float, remark: int) -> None:
    """The cursor had whole seconds, and now has a remark's own time."""
    said = "SELECT max(said_at) FROM talk WHERE game_id = :game AND said_at < :end AND id <= :id"
    at = _sql(said, game=game, end=second + 1, id=remark).scalar()
    seat = "game_id = :game AND player_id = :player"
    values = {"at": max(at or 0, second), "id": remark, "game": game, "player": player}
    _sql(f"UPDATE seat SET heard_at = :at, heard_id = :id WHERE {seat}", **values)


def _create_queue() -> tuple[sa.Table, sa.Table, sa.Table]:
    notice = _create(
        "notice",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.String()),
        sa.Column("seat", sa.Integer()),
        sa.Column("turn", sa.Integer()),
        sa.Column("about_id", sa.Integer()),
        sa.Column("other_id", sa.Integer()),
        sa.Column("created_at", sa.Double(), nullable=False),
        key=["id"],
        indexed=["player_id", "game_id", "about_id", "other_id", "created_at"],
        refers={
            "player_id": ("player", "CASCADE"),
            "about_id": ("player", "SET NULL"),
            "other_id": ("player", "SET NULL"),
        },
    )
    _create(
        "destination",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        key=["player_id", "channel", "address"],
        indexed=[],
        refers={"player_id": ("player", "CASCADE")},
    )
    delivery = _create(
        "delivery",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("notice_id", sa.Integer(), nullable=False),
        sa.Column("channel", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("for_digest", sa.Boolean(), nullable=False),
        sa.Column("digest_id", sa.Integer()),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("send_at", sa.Double(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("failing_at", sa.Double()),
        sa.Column("deferred_at", sa.Double()),
        sa.Column("error", sa.String()),
        key=["id"],
        indexed=["notice_id", "digest_id"],
        refers={"notice_id": ("notice", "CASCADE")},
        sqlite_autoincrement=True,
    )
    op.create_index("ix_delivery_due", "delivery", ["status", "send_at"])
    reply_secret = _create(
        "reply_secret",
        sa.Column("delivery_id", sa.Integer(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("secret", name="uq_reply_secret_secret"),
        key=["delivery_id"],
        indexed=[],
        refers={"delivery_id": ("delivery", "CASCADE")},
    )
    return notice, delivery, reply_secret


def _rename_tables() -> None:
    """By copying, so that their keys and indexes get the new names on either database."""
    _create(
        "idempotent_response",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("request", sa.String(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        key=["player_id", "key"],
        indexed=["created_at"],
        refers={"player_id": ("player", "CASCADE")},
    )
    _create(
        "rate_counter",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("resets_at", sa.Double(), nullable=False),
        sa.Column("spent", sa.Integer(), nullable=False),
        key=["key"],
        indexed=["resets_at"],
        refers={},
    )
    _create(
        "heartbeat",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        key=["id"],
        indexed=[],
        refers={},
    )
    renamed = {"answer": "idempotent_response", "allowance": "rate_counter", "pulse": "heartbeat"}
    for old, new in renamed.items():
        op.execute(f"INSERT INTO {new} SELECT * FROM {old}")
        op.drop_table(old)


def _create(
    name: str,
    *columns: sa.schema.SchemaItem,
    key: list[str],
    indexed: list[str],
    refers: dict[str, tuple[str, str | None]],
    **options: Any,
) -> sa.Table:
    """`refers` gives a column's parent table, and what deleting the parent does."""
    parents = (
        sa.ForeignKeyConstraint([column], [f"{to}.id"], f"fk_{name}_{column}", ondelete=then)
        for column, (to, then) in refers.items()
    )
    table = op.create_table(
        name, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), *parents, **options
    )
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])
    return table


def _mails(condition: str) -> Iterator[Row]:
    """Oldest first, and a page at a time, since there can be millions."""
    query = sa.text(
        f"SELECT * FROM mail WHERE {condition} AND id > :after ORDER BY id LIMIT {_PAGE}"
    )
    after = 0
    while page := op.get_bind().execute(query.columns(facts=sa.JSON), {"after": after}).all():
        yield from page
        after = page[-1].id


def _sql(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _seconds(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()
