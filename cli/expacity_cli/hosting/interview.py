"""`init`: ask, try the answers out, and only then keep them."""

from contextlib import closing
from functools import partial

import typer

from expacity_engine.phrase import Phrase
from expacity_server import oauth
from expacity_server.addresses import is_same_mailbox, read_address
from expacity_server.host import Host, open_host
from expacity_server.inbox import checking
from expacity_server.operations import founding
from expacity_server.operations.mailboxes import Mailbox
from expacity_server.people import names, players
from expacity_server.settings import (
    Settings,
    in_environment,
    read_value,
    settings_file,
    variable,
    with_changes,
)

from .. import logins, terminal
from ..failures import Failure
from ..files import write_private
from ..session import make_sure
from . import mailbox_questions, own_login
from .asking import answer, explain, optional
from .opening import loaded_settings, warn
from .setting_up import Flags

Changes = dict[str, str | None]
"""Settings by field. None takes one out of the file."""

CROWDED = 10
"""More mails than a provider sends to welcome a new account."""

_IS_YOURS = Phrase(
    "That is the game's mailbox. The game would read all your mail and mark it as read, your turns"
    " too. Give it a mailbox of its own."
)


def set_up(flags: Flags) -> None:
    current, (server, held) = loaded_settings(), logins.latest()
    mailbox = mailbox_questions.choose(flags, current)
    is_new = mailbox.address != current.mail_from
    with founding.trial_host(current) as trial:
        name, email = _player(flags, trial, held)
        if is_same_mailbox(email, mailbox.address):
            make_sure(flags.yes, _IS_YOURS)
        changes = _of_mailbox(mailbox) | _of_pages(flags, current)
        if mailbox.client_id and "oauth_authority" in current.model_fields_set:
            changes["oauth_authority"] = current.oauth_authority
        _confirm_replacing(changes, flags.yes)

        if is_new:
            changes["plus_addresses"] = None
        if mailbox.client_id:
            oauth.sign_in(with_changes(trial.settings, changes), terminal.tell)
        changes = _checked(trial, changes, mailbox, email)
        tried = with_changes(trial.settings, changes)
        if is_new and (count := checking.count_other_mail(tried)) > CROWDED:
            make_sure(flags.yes, _is_crowded(count))

        with closing(open_host(current)) as host, host.write() as tx:
            server = server if founding.holder(tx, held) else logins.DEFAULT_SERVER
            token = founding.first_player(tx, name, email, held)
            if mailbox.client_id:
                founding.keep_mail_tokens(tried, current.home)
            _write(changes)
    own_login.keep(server, token, name)
    _say_what_is_next(changes)


def _player(flags: Flags, host: Host, held: str | None) -> tuple[str, str]:
    """The first player's name and address. A player who has the address already keeps their name.

    A name that is taken is accepted only from its holder, who can so correct their address.
    """

    def read_free_name(text: str) -> str:
        with host.read() as tx:
            namesake = players.find(tx, name := names.read_name(text))
            if namesake and not (signed_in and namesake.id == signed_in.id):
                raise ValueError(f"'{name}' is another player's name")
        return name

    with host.read() as tx:
        signed_in = founding.holder(tx, held)
        known = signed_in.email if signed_in else None
    explain("You are the first player. Your turns come to your own address.")
    email = answer(flags.email, "--email", "Your own address", read_address, known)
    with host.read() as tx:
        if owner := founding.owner(tx, email):
            terminal.tell(f"{email} plays here already, as {owner.name}.")
            return owner.name, email
    own_name = signed_in.name if signed_in and terminal.attended() else None
    return answer(flags.name, "--name", "Your name", read_free_name, own_name), email


def _of_mailbox(mailbox: Mailbox) -> Changes:
    return {
        "mail_from": mailbox.address,
        "mail_url": mailbox.mail_url,
        "inbox_url": mailbox.inbox_url,
        "oauth_client_id": mailbox.client_id,
    }


def _of_pages(flags: Flags, current: Settings) -> Changes:
    if flags.public_url is None:
        explain(
            "If friends can reach this machine on the web, give that address. On a laptop or"
            " behind a router, give none: they will play by mail alone."
        )
    is_public = "public_url" in current.model_fields_set and current.mail_only == "off"
    read, known = (
        optional(partial(read_value, "public_url")),
        current.public_url if is_public else "",
    )
    url = answer(flags.public_url, "--public-url", "Its public address", read, known)
    return {"public_url": url or None, "mail_only": None if url else "on"}


def _confirm_replacing(changes: Changes, yes: bool) -> None:
    file = settings_file()
    filed = {name: entry.value for name, entry in file.read().items() if entry.value}
    lost = [variable(it) for it, new in changes.items() if filed.get(variable(it), new) != new]
    if lost:
        make_sure(
            yes, Phrase("This changes {names} in {file}.", names=", ".join(lost), file=file.path)
        )


def _checked(trial: Host, changes: Changes, mailbox: Mailbox, email: str) -> Changes:
    """The changes, as corrected until mail goes both ways."""
    while True:
        settings = with_changes(trial.settings, changes)
        faults = _faults(settings, email)
        if not faults:
            return changes
        if faults == {"no plus-addresses"}:
            terminal.tell("Trying again without plus-addresses.")
            changes = changes | {"plus_addresses": "off"}
        elif terminal.attended() and typer.confirm("Correct it and try again?", True, err=True):
            mailbox = mailbox_questions.correct(mailbox)
            changes = changes | _of_mailbox(mailbox)
        else:
            raise Failure("Nothing was changed. Mend what is wrong, and run 'expacity init' again.")


def _faults(settings: Settings, email: str) -> set[str]:
    """Show each finding, and give the kinds of those that stop play."""
    terminal.tell(f"\nTesting the mailbox. A mail has {checking.PATIENCE} seconds to come back ...")
    faults = set()
    with closing(Host(settings)) as host:
        for finding in checking.check_mail(host, email):
            terminal.tell(str(finding))
            if not finding.is_fine and finding.kind != "advice":
                faults.add(str(finding.kind))
    return faults


def _is_crowded(count: int) -> Phrase:
    return Phrase(
        "The mailbox holds {count} mails that are not the game's. The game would read them all and"
        " mark them as read. Give it a mailbox of its own.",
        count=count,
    )


def _write(changes: Changes) -> None:
    file = settings_file()
    text = file.changed({variable(name): value for name, value in changes.items()})
    write_private(file.path.resolve(), text)


def _say_what_is_next(changes: Changes) -> None:
    terminal.tell(f"The settings are in {settings_file().path}.")
    overruled = (it for it, value in in_environment().items() if changes.get(it, value) != value)
    warn(f"{variable(name)} is set, and wins over them; unset it" for name in overruled)
    if url := changes["public_url"]:
        terminal.tell(f"Links in mail start with {url}; docs/hosting.md shows how to serve that.")
    else:
        terminal.tell("This server has no public address, so friends play by mail alone.")
    terminal.tell(
        "\nStart 'expacity serve', anew if it is running, and leave it on. In another terminal,"
        " 'expacity new ADDRESS' then invites a friend."
    )
