"""Real mail servers that take tokens."""

import logging
import ssl
from base64 import b64encode
from contextlib import closing

import pytest

from expacity_cli.main import run
from expacity_server import oauth
from expacity_server.channel import Unreachable
from expacity_server.inbox import imap
from expacity_server.inbox.checking import check_mail
from expacity_server.inbox.poller import Poller
from expacity_server.mail.relay import relay_for
from expacity_server.settings import Settings
from expacity_server.times import DAY
from tests.server.inbox.correspondence import Post, reply_to
from tests.server.mail.post import bounce, outbox
from tests.support.dovecot import PASSWORD
from tests.support.microsoft import ACCOUNT, TokenSmtp
from tests.support.postfix import Postfix

MENDS = "run 'expacity admin mail-sign-in'"


def signed_in(microsoft, **changes):
    oauth.sign_in(settings := Settings(**microsoft.settings | changes), print)
    return settings


def send(settings):
    with closing(relay_for(settings)) as relay:
        relay.open()
        relay.send(b"To: ann@example.org\r\n\r\n", "ann@example.org")


def read(settings):
    with closing(imap.ImapDoor(settings.inbox_url, print, bool, settings)) as door:
        door.look()


def test_both_servers_get_a_new_token_after_refusing_one_over_tls(microsoft, monkeypatch):
    dovecot, tokens = microsoft.dovecot, microsoft.tokens
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.authority))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(dovecot.root / "server.pem")
    with TokenSmtp(dovecot.lmtp, tokens, tls_context=tls, require_starttls=True) as smtp:
        settings = signed_in(
            microsoft,
            mail_url=f"smtp+starttls://{ACCOUNT}@127.0.0.1:{smtp.port}",
            inbox_url=f"imaps://{ACCOUNT}@127.0.0.1:{dovecot.imaps}",
        )
        for use in (send, read):
            tokens.expire()
            use(settings)
            use(settings)
    assert (len(smtp.messages), tokens.refreshes) == (2, 2)


def test_postfix_takes_the_token_too(microsoft, smtp, require):
    require(Postfix.program(), "Postfix, run by root,")
    lines = f"""
smtpd_sasl_auth_enable = yes
smtpd_sasl_type = dovecot
smtpd_sasl_path = inet:127.0.0.1:{microsoft.dovecot.sasl}
smtpd_relay_restrictions = permit_sasl_authenticated, reject
"""
    with Postfix(lines, smtp) as postfix:
        settings = signed_in(microsoft, mail_url=f"smtp://{ACCOUNT}@127.0.0.1:{postfix.port}")
        microsoft.tokens.expire()
        send(settings)
        smtp.wait_for("ann@example.org", None)
    assert microsoft.tokens.refreshes == 1


def test_a_url_with_a_password_uses_no_token(microsoft):
    url = microsoft.settings["inbox_url"].replace("@", f":{PASSWORD}@")
    read(Settings(**microsoft.settings | {"inbox_url": url}))
    assert microsoft.tokens.requests == []


def test_no_token_goes_unencrypted_to_another_machine(microsoft):
    signed_in(microsoft)
    # 127.1 leads here, but is not known to.
    urls = {name: microsoft.settings[name] for name in ("mail_url", "inbox_url")}
    moved = {name: url.replace("127.0.0.1", "127.1") for name, url in urls.items()}
    for use, failure in [(send, Unreachable), (read, imap.Closed)]:
        with pytest.raises(failure, match="unencrypted"):
            use(Settings(**microsoft.settings | moved))
    assert microsoft.smtp.connections == 0


def test_a_server_that_refuses_a_new_token_is_quoted_but_no_token_is(microsoft, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "mail.log")  # The test's own SMTP server.
    settings = signed_in(microsoft, inbox_url=f"imap://bob@127.0.0.1:{microsoft.dovecot.imap}")
    [token] = microsoft.tokens.access
    sent = b64encode(oauth.Responder(ACCOUNT, token)().encode()).decode()
    microsoft.smtp.refusal = f"535 5.7.139 It is disabled for {sent[:300]}"
    with pytest.raises(Unreachable, match=r"535 5.7.139 It is disabled.*SMTP AUTH on") as sending:
        send(settings)
    with pytest.raises(imap.Closed, match=f"turn IMAP on for bob, or {MENDS}") as reading:
        read(settings)
    said = f"{sending.value} {reading.value} {caplog.text}"
    assert not any(secret[:24] in said for secret in [sent, *microsoft.tokens.issued])


def test_a_server_that_cannot_check_a_token_is_not_blamed_on_the_sign_in(microsoft):
    settings, microsoft.smtp.refusal = signed_in(microsoft), "454 4.7.0 Later"
    with pytest.raises(Unreachable, match=r"cannot check the token now \(454\)$"):
        send(settings)
    assert microsoft.tokens.refreshes == 0


def test_a_revoked_grant_holds_mail_and_clocks_until_the_host_signs_in_again(
    club, microsoft, monkeypatch, caplog, capsys
):
    club.restart(**microsoft.settings)
    oauth.sign_in(settings := club.host.settings, print)
    post = Post(club)
    with closing((poller := Poller(club.host, settings.inbox_url, club.timekeeper)).door):
        poller.attend(club.host)
        microsoft.tokens.revoke()
        poller.door.close()
        microsoft.dovecot.deliver(ACCOUNT, reply_to(post.turn_mail, post.whole_turn))
        other = club.game("ann", "bob")
        for _ in range(3):
            club.now += 4 * DAY
            poller.attend(club.host)
            club.send_mail()
        assert (post.table.turn, club.match(post.game).game.bot_at) == (1, None)
        assert not club.match(other).game.clock_runs
        assert (bounce(post.mover), bounce(post.waiter)) == (None, None)
        assert MENDS in outbox(club)
        assert [MENDS in line for line in caplog.messages if "gets no mail" in line] == [True]

        env = {"EXPACITY_HOME": str(settings.home), "EXPACITY_DATABASE_URL": settings.database_url}
        for name, value in (microsoft.env | env).items():
            monkeypatch.setenv(name, value)
        assert run(["admin", "check-mail", "ann@example.org"]) == 1
        assert MENDS in capsys.readouterr().out
        assert run(["admin", "mail-sign-in"]) == 0
        assert "enter the code ABCD1234" in capsys.readouterr().out

        club.now += 60
        poller.attend(club.host)
        club.send_mail()
    assert (post.table.turn, club.match(other).game.clock_runs) == (2, True)
    assert club.mails(status="failed") == club.mails(kind="timeout") == []


def test_check_mail_sends_and_reads_with_a_token(club, microsoft):
    club.restart(**microsoft.settings)
    oauth.sign_in(club.host.settings, print)
    assert [each.is_fine for each in check_mail(club.host, "ann@example.org")] == [True, True]
