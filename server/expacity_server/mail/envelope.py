"""A worded mail as a MIME message, with the headers that replies and threads rely on."""

from datetime import UTC, datetime
from email.header import Header
from email.message import EmailMessage, MIMEPart
from email.policy import SMTP
from email.utils import format_datetime
from typing import cast

from ..notices import kinds
from .blocks import Wording
from .rendering import as_html, as_text, draw_maps
from .scene import Draft
from .wording import kind_of

_LONG_HEADERS = SMTP.clone(max_line_length=998)
"""At the usual length, a long link or id in a header would be folded into an encoded word."""
_ANSWERS = (kinds.Answer, kinds.Overview, kinds.NewLink, kinds.StrangeSender)


def enclose(draft: Draft, wording: Wording) -> EmailMessage:
    message = _bare(wording) if draft.is_bare else _body(wording, draft.unsubscribe)
    message.policy = _LONG_HEADERS
    for name, value in _headers(draft).items():
        message[name] = value
    message["Content-Language"] = wording.language.code
    message.set_raw("Subject", _encoded(wording.language.say(wording.subject)))
    return message


def _encoded(subject: str) -> str:
    """On one line, or in encoded words of the legal length, which `_LONG_HEADERS` would exceed."""
    line = " ".join(subject.split())
    return line if line.isascii() else Header(line, "utf-8", 76, header_name="Subject").encode()


def _bare(wording: Wording) -> EmailMessage:
    message = EmailMessage(SMTP)
    message.set_content(as_text(wording, None, draw_maps(wording)), cte="quoted-printable")
    return message


def _body(wording: Wording, unsubscribe: str | None) -> EmailMessage:
    """Text, or else HTML with its pictures inside."""
    maps, page = draw_maps(wording), MIMEPart(SMTP)
    html = as_html(wording, unsubscribe, maps)
    page.set_content(html, "html", cte="quoted-printable")
    shown = [each for each in maps.values() if each.cid in html]
    for _, picture, cid in shown:
        page.add_related(
            picture.png, "image", "png", cid=f"<{cid}>", disposition="inline", filename="city.png"
        )
    if shown:
        page.set_param("type", "text/html")
    message = EmailMessage(SMTP)
    message.set_content(as_text(wording, unsubscribe, maps), cte="quoted-printable")
    message.make_alternative()
    message.attach(cast(EmailMessage, page))
    return message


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
