"""From the scenes of a mail to its subject and its blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from expacity_engine.phrase import Phrase

from ..notices import kinds
from . import account_mail, game_mail, headlines, info_mail, instructions, league_mail, review_mail
from .blocks import Block, Heading, Links, Paragraph, Title, Wording
from .scene import Draft, Scene


class Kind(NamedTuple):
    """A kind of mail: its name in `X-Expacity-Kind`, and what writes its headline and its body."""

    name: str
    headline: Callable[[Scene, Any, Any], headlines.Headline] | None = None
    write: Callable[[Scene, Any, Any], Iterator[Block]] | None = None


_WHY_BARE = Phrase("This is the bare text of a mail that did not get through to you in full.")
_INVITATION = Kind("invitation", headlines.invitation, account_mail.invitation)
_REFUSAL = Kind("refusal", headlines.answer, game_mail.answer)
KINDS: dict[type[kinds.Notice], Kind] = {
    kinds.Invited: _INVITATION,
    kinds.SeatOffered: _INVITATION,
    kinds.InvitationReminder: _INVITATION._replace(name="reminder"),
    kinds.Welcome: Kind("welcome", headlines.welcome, account_mail.welcome),
    kinds.YourTurn: Kind("turn", headlines.turn, game_mail.turn),
    kinds.TurnReminder: Kind("reminder", headlines.turn, game_mail.turn),
    kinds.TimedOut: Kind("timeout", headlines.timeout, game_mail.timeout),
    kinds.TileKept: Kind("kept", headlines.timeout, game_mail.timeout),
    kinds.GameOver: Kind("result", headlines.result, game_mail.result),
    **dict.fromkeys(
        game_mail.TABLE_NEWS, Kind("notice", headlines.table_news, game_mail.table_news)
    ),
    kinds.LeagueInvited: Kind("invitation", headlines.league_invitation, league_mail.invitation),
    kinds.LeagueReminder: Kind("reminder", headlines.league_invitation, league_mail.invitation),
    kinds.LeagueStarted: Kind("notice", headlines.league_news, league_mail.started),
    kinds.LeftOut: Kind("notice", headlines.league_news, league_mail.left_out),
    kinds.LeagueCalledOff: Kind("notice", headlines.league_news, league_mail.called_off),
    kinds.SeasonOver: Kind("standings", headlines.league_news, league_mail.over),
    **dict.fromkeys(
        league_mail.ORGANISER_NEWS,
        Kind("notice", headlines.league_news, league_mail.organiser_news),
    ),
    kinds.HookOff: Kind("notice", headlines.hook_off, account_mail.hook_off),
    kinds.Digest: Kind("digest"),
    kinds.Answer: _REFUSAL._replace(name="receipt"),
    kinds.Overview: Kind("info", headlines.overview, info_mail.overview),
    kinds.ReviewMade: Kind("review", headlines.review, review_mail.made),
    kinds.NewLink: Kind("info", headlines.new_link, game_mail.new_link),
    kinds.ConfirmAddress: Kind("confirm", headlines.confirm, account_mail.confirm),
    kinds.SignInCode: Kind("login", headlines.login, account_mail.login),
    kinds.StrangeSender: Kind("alias", headlines.alias, account_mail.alias),
}


def kind_of(notice: kinds.Notice) -> Kind:
    is_refusal = isinstance(notice, kinds.Answer) and notice.error is not None
    return _REFUSAL if is_refusal else KINDS[type(notice)]


def word(draft: Draft) -> Wording:
    """The adviser thinks in here, so call it outside any transaction."""
    scenes = draft.scenes
    for scene in scenes if draft.is_bare else ():
        scene.talk = []
    is_digest = isinstance(draft.head.notice, kinds.Digest)
    wording = _digest(scenes) if is_digest else _single(*scenes)
    wording = replace(wording, has_pages=scenes[0].has_pages)
    if not draft.is_bare:
        return wording
    # The links stay where no plain reply can do their work.
    needs_links = is_digest or draft.head.delivery.awaited or not scenes[0].takes_replies
    blocks = [block for block in wording.blocks if needs_links or not isinstance(block, Links)]
    return replace(wording, blocks=[*blocks, Paragraph(_WHY_BARE, "small")])


def _single(scene: Scene) -> Wording:
    headline = kind_of(scene.notice).headline
    assert headline, "a digest has several scenes"
    subject, preview = headline(scene, scene.notice, scene.view)
    blocks, crib = _blocks(scene), list(instructions.crib(scene))
    headings = (at for at, block in enumerate(blocks) if isinstance(block, Heading))
    at = next(headings, len(blocks)) if instructions.asked_for_help(scene) else len(blocks)
    return Wording(subject, preview, [*blocks[:at], *crib, *blocks[at:]], scene.language)


def _blocks(scene: Scene) -> list[Block]:
    write = kind_of(scene.notice).write
    assert write, "a digest holds no digest"
    return list(write(scene, scene.notice, scene.view))


def _digest(scenes: Sequence[Scene]) -> Wording:
    """Games that wait for the player come first, each once."""
    by_game = {scene.game: scene for scene in reversed(scenes) if scene.deadline}
    waiting, others = [*reversed(by_game.values())], [it for it in scenes if not it.deadline]
    first, *rest = shown = waiting + others
    blocks: list[Block] = [Title(Phrase("Your daily digest"))]
    if rest and first.takes_replies:
        advice = Phrase("Answer each game through its own links, not by a plain reply.")
        blocks.append(Paragraph(advice, "notice"))
    for scene in shown:
        blocks += _blocks(scene)
    day = datetime.fromtimestamp(first.now, ZoneInfo(first.player.timezone)).date()
    subject, preview = headlines.digest(waiting, others, day.isoformat())
    return Wording(subject, preview, [*blocks, *instructions.crib(first)], first.language)
