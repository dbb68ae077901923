"""A club whose mail goes to a real SMTP server, and whose members can reply."""

import re
from urllib.parse import parse_qs, urlsplit

from expacity_server.inbox.markup import lay_out
from expacity_server.inbox.receiving import receive
from expacity_server.operations.outbox import report
from tests.support.outbox import send_due
from tests.support.replies import compose


class Post:
    def __init__(self, club, smtp):
        self.club, self.smtp = club, smtp
        club.restart(mail_url=smtp.url, inbox_url="lmtp://127.0.0.1:1")  # It is never opened.

    def send(self):
        """Send all that is due, and give what arrived."""
        before = len(self.smtp.messages)
        while send_due(self.club.host):
            pass
        return self.smtp.messages[before:]

    def last(self, member, kind):
        self.send()
        return self.smtp.to(member.email, kind)[-1]

    def reply(self, mail, typed, sender=None):
        """Answer a mail, and give the first mail that comes back."""
        kinds = ("receipt", "refusal", "alias")
        return next(
            it for it in self.caused_by(mail, typed, sender) if it["X-Expacity-Kind"] in kinds
        )

    def caused_by(self, mail, typed, sender=None):
        """Answer a mail, and give all that then goes out. A turn mail may carry the receipt."""
        headers = {"From": sender or mail["To"], "To": mail["Reply-To"]}
        receive(self.club.host, compose(typed, headers=headers).as_bytes())
        return self.send()

    def follow(self, mail, link):
        """Send what a `mailto:` link fills in, by a server that knows no plus-addresses."""
        query = parse_qs(urlsplit(link).query)
        headers = {"From": mail["To"], "Subject": query["subject"][0]}
        return receive(self.club.host, compose(query["body"][0], headers=headers).as_bytes())


def text(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def html(mail):
    return mail.get_body(("html",)).get_content()


def html_to_text(page):
    return lay_out(page).text


def after(label, mail):
    """What follows a label, on each line that has it."""
    return re.findall(rf"^{label}: (.*)$", text(mail), re.MULTILINE)


def turn_row(club, game):
    return club.mails(game_id=game, kind="turn")[-1]


def clock_runs(club, game):
    return club.match(game).game.clock_runs


def bounce(member):
    return member.ok("GET", "/me")["bounce"]


def outbox(club):
    with club.host.read() as tx:
        return "\n".join(report(tx))
