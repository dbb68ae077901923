"""A worded mail as a MIME message, with the headers that replies and threads rely on."""

from datetime import UTC, datetime
from email.utils import format_datetime

from ..notices import kinds
from . import mime
from .blocks import Wording
from .rendering import as_html, as_text, draw_maps
from .scene import Draft
from .wording import kind_of

_ANSWERS = (kinds.Answer, kinds.Overview, kinds.NewLink, kinds.StrangeSender)


def enclose(draft: Draft, wording: Wording) -> bytes:
    headers = _headers(draft) | {
        "Content-Language": wording.language.code,
        "Subject": wording.language.say(wording.subject),
    }
    if draft.is_bare:
        return mime.message(headers, mime.text(as_text(wording, None, draw_maps(wording))))
    return mime.message(headers, _body(wording, draft.unsubscribe))


def _body(wording: Wording, unsubscribe: str | None) -> bytes:
    """Text, or else HTML with its pictures inside."""
    maps = draw_maps(wording)
    html = as_html(wording, unsubscribe, maps)
    page = mime.text(html, "html")
    if shown := [mime.png(it.picture.png, it.cid) for it in maps.values() if it.cid in html]:
        page = mime.multipart('related; type="text/html"', page, *shown)
    return mime.multipart("alternative", mime.text(as_text(wording, unsubscribe, maps)), page)


def _headers(draft: Draft) -> dict[str, str]:
    scenes, notice, game = draft.scenes, draft.head.notice, draft.head.row.game_id
    scene = scenes[0]
    sender = scene.settings.mail_from
    domain = sender.partition("@")[2]
    # A digest of one game can be answered like that game's own mail.
    is_one_game = len({each.game for each in scenes}) == 1
    answered = max(scenes, key=lambda each: bool(each.deadline)) if is_one_game else draft
    named = draft if scene.settings.plus_addresses == "on" else answered
    headers: dict[str, str] = {
        "From": f"Expacity <{sender}>",
        "To": draft.address,
        "Reply-To": scene.settings.reply_address(answered.secret),
        "Date": format_datetime(datetime.fromtimestamp(scene.now, UTC)),
        "Message-ID": f"<{named.secret}@{domain}>",
        "Auto-Submitted": "auto-replied" if isinstance(notice, _ANSWERS) else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "X-Expacity-Kind": kind_of(notice).name,
    }
    if game:
        headers["X-Expacity-Game"] = game
        thread = [f"game.{game}.{draft.player.id}", *filter(None, [scene.thread])]
        headers["In-Reply-To"] = f"<{thread[-1]}@{domain}>"
        headers["References"] = " ".join(f"<{each}@{domain}>" for each in thread)
    if league := draft.head.row.league_id:
        headers["X-Expacity-League"] = league
    if draft.unsubscribe:
        headers["List-Unsubscribe"] = f"<{draft.unsubscribe}>"
    if draft.unsubscribe and scene.has_pages:
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers
