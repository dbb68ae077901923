"""What `Rows.update` may set in each table of the order path, so that mypy checks it."""

from typing import Any, TypedDict

from expacity_engine.api_documents import SeatState

from .tables import DeliveryStatus, MailSetting, StoredPlan


class PlayerChanges(TypedDict, total=False):
    name: str
    name_key: str
    email: str | None
    confirmed: bool
    pending_email: str | None
    bounce: str | None
    came_back: bool
    autokeep: bool
    mail: MailSetting
    receipts: bool
    program: bool
    language: str | None
    timezone: str
    quiet: str
    vacation_until: float
    vacation_year: int
    vacation_used: float
    discord: str | None
    slack: str | None


class GameChanges(TypedDict, total=False):
    rematch_id: str | None
    finished_at: float | None
    rated_number: int | None
    version: int
    link: str
    status: str
    turn: int
    to_move: int | None
    scores: list[int]
    winners: list[int]
    turn_since: float | None
    clock_runs: bool
    deadline: float | None
    keep_by: float | None
    reminders: int
    remind_at: float | None
    timeout_at: float | None
    bot_at: float | None
    fault: str | None


class SeatChanges(TypedDict, total=False):
    name: str
    state: SeatState
    player_id: int | None
    substitute_id: int | None
    by_organiser: bool
    bot: str | None
    program: bool
    invited_at: float
    invited_as: str | None
    mailed: bool
    invite_secret: str | None
    reminded: bool
    missed: int
    wants_cancel: bool
    plan: StoredPlan | None
    lapsed_plan: dict[str, Any] | None
    draft: str
    note: str
    muted: bool
    live: bool
    heard_at: float
    heard_id: int
    began_by: int | None
    member: int | None
    forfeited: bool
    turns_taken: int
    seconds_taken: float
    timeouts: int


NO_ORDERS: SeatChanges = {"plan": None, "lapsed_plan": None, "draft": ""}
"""A seat with nothing left of what its player meant to play."""


class DeliveryChanges(TypedDict, total=False):
    status: DeliveryStatus
    address: str
    send_at: float
    error: str | None


class ResponseChanges(TypedDict, total=False):
    status: int
    body: bytes
