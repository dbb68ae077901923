"""The big mail providers, and what each needs.

These facts, and the limits in docs/mail-setup.md, are from stored copies of the pages below.

The providers' own:
- Gmail's servers and limit: https://developers.google.cn/workspace/gmail/imap/imap-smtp
- Gmail's terms, against spam and automation that misleads:
  https://github.com/OpenTermsArchive/contrib-versions/blob/54a9c0392574dbb431958b4f961536ec4bf9cd7f/Gmail/Acceptable%20Use%20Policy.md
- iCloud's limit and terms: https://support.apple.com/en-ca/102198
- Yahoo's terms of 2018:
  https://github.com/OpenTermsArchive/contrib-versions/blob/0ad19be550e8f5c29fd2079d3946084ac46af29b/Yahoo/Terms%20of%20Service.md
- Outlook.com's servers and limits:
  https://support.microsoft.com/en-us/office/pop-imap-and-smtp-settings-8361e398-8af4-4e97-b147-6c6c4ac95353
  https://support.microsoft.com/en-us/office/sending-limits-in-outlook-com-279ee200-594c-40f0-9ec8-bb6af7735c2e
- Microsoft 365's servers, SMTP AUTH, plus-addresses and limits, which allow 3 connections at once:
  https://learn.microsoft.com/en-us/exchange/clients-and-mobile-in-exchange-online/pop3-and-imap4/pop3-and-imap4
  https://learn.microsoft.com/en-us/exchange/clients-and-mobile-in-exchange-online/authenticated-client-smtp-submission
  https://learn.microsoft.com/en-us/exchange/recipients-in-exchange-online/plus-addressing-in-exchange-online
  https://learn.microsoft.com/en-us/exchange/troubleshoot/send-emails/smtp-submission-improvements
- Fastmail's servers and plus-addresses:
  https://www.fastmail.com/help/technical/servernamesandports.html
  https://www.fastmail.help/hc/en-us/articles/360060591053
- Zoho's terms: https://www.zoho.com/mail/help/usage-policy.html

Third parties':
- The other servers, what Gmail, iCloud, Yahoo, GMX and Proton need, and GMX's locked accounts:
  https://github.com/thunderbird/autoconfig
  https://github.com/chatmail/provider-db
- That Gmail, iCloud and Outlook.com have plus-addresses, and that Yahoo had none in 2020:
  https://justoddmemoirs.blogspot.com/2024/05/email-subaddressing.html
  https://codercto.com/a/115669.html
- Fastmail's objection, and its 8,000 mails a day (120 in a trial), are from someone's notes on its
  present pages. The rules of conduct in its terms of 2022 do not have that rule.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Provider:
    name: str
    domains: str
    """A regular expression."""
    needs: str
    smtp: str = ""
    imap: str = ""
    """A host, with its port if that is not the usual one. Empty if there is none."""
    login: Literal["password", "app password", "token"] = "password"
    per_day: int | None = None
    """How many mails it lets a new, ordinary account send, where it says."""
    objection: str = ""
    """What its terms have against a program that sends mail."""
    imap_takes_local_part: bool = False


_COUNTRY = r"(com?\.)?[a-z]{2}"
_GMX = Provider(
    "GMX",
    r"gmx\.(net|de|at|ch|org|eu|info|biz)",
    "IMAP turned on in its settings, under 'POP3 & IMAP'",
    "mail.gmx.net",
    "imap.gmx.net",
)
_OUTLOOK = Provider(
    "Outlook.com",
    rf"(outlook|hotmail|live)\.(com|{_COUNTRY})|msn\.com",
    "IMAP turned on in its settings, and the client id of an app that you register with Microsoft,"
    " as docs/mail-setup.md shows",
    "smtp-mail.outlook.com:587",
    "outlook.office365.com",
    "token",
)
PROVIDERS = (
    Provider(
        "Gmail",
        r"(gmail|googlemail)\.com",
        "2-Step Verification, and an app password from https://myaccount.google.com/apppasswords",
        "smtp.gmail.com",
        "imap.gmail.com",
        "app password",
        per_day=500,
    ),
    Provider(
        "iCloud",
        r"(icloud|me|mac)\.com",
        "an app-specific password, from the security settings of your Apple Account",
        "smtp.mail.me.com:587",
        "imap.mail.me.com",
        "app password",
        per_day=1000,
        imap_takes_local_part=True,
    ),
    Provider(
        "Fastmail",
        rf"fastmail\.(com|net|org|{_COUNTRY})",
        "a plan with IMAP, and an app password, from Settings, Privacy & Security",
        "smtp.fastmail.com",
        "imap.fastmail.com",
        "app password",
        objection="its terms forbid mail that a program writes to addresses outside your account",
    ),
    Provider(
        "Yahoo",
        r"yahoo\.(com|de|it|fr|es|se|co\.(uk|nz)|com\.(au|ar|br|mx))|(ymail|rocketmail)\.com",
        "an app password, from https://login.yahoo.com/account/security",
        "smtp.mail.yahoo.com",
        "imap.mail.yahoo.com",
        "app password",
    ),
    _GMX,
    replace(_GMX, domains=rf"gmx\.(com|{_COUNTRY})", smtp="mail.gmx.com", imap="imap.gmx.com"),
    Provider(
        "Zoho",
        r"(zoho|zohomail)\.com",
        "a plan with IMAP, and IMAP turned on in its settings",
        "smtp.zoho.com",
        "imap.zoho.com",
        objection="its usage policy forbids automated mail",
    ),
    _OUTLOOK,
    replace(
        _OUTLOOK,
        name="Microsoft 365",
        domains=r".+\.onmicrosoft\.com",
        needs="IMAP and SMTP AUTH turned on for the mailbox, and the client id of an app that you"
        " register with Microsoft, as docs/mail-setup.md shows",
        smtp="smtp.office365.com:587",
    ),
    Provider(
        "Proton",
        r"protonmail\.(com|ch)|(proton|pm)\.me",
        "its Bridge program running beside Expacity, for it has no IMAP server of its own; give"
        " the Bridge's servers as smtp://USER@127.0.0.1:PORT and imap://USER@127.0.0.1:PORT",
    ),
)


def of_address(address: str) -> Provider | None:
    domain = address.rpartition("@")[2]
    return next((it for it in PROVIDERS if re.fullmatch(it.domains, domain)), None)


def of_server(mail_url: str) -> Provider | None:
    """The only way to know who is behind a domain of one's own."""
    host = urlsplit(mail_url).hostname
    return next((it for it in PROVIDERS if it.smtp.partition(":")[0] == host), None)
