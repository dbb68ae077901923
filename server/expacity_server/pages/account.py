"""Settings. All of this needs a session: a game's link does not reach it."""

from flask import Response

from expacity_engine.phrase import Phrase

from ..accounts import ownership, preferences, privacy, vacations
from ..api.problems import encode
from ..hooks import managing
from ..notices.posting import promised
from ..people import tokens, zones
from ..people.names import key
from ..refusals import Invalid, concerning
from ..times import DAY
from . import cookies
from .downloads import download
from .routing import Context, Screen, Visit, form, go_to, page


@page("/settings")
def settings(visit: Visit) -> Screen:
    tx, player = visit.tx, visit.member
    context: Context = {
        "me": preferences.describe(tx, player),
        "tokens": tokens.listing(tx, player),
        "hooks": managing.listing(managing.Scope(tx, player)),
        "zones": zones.to_choose_from(),
    }
    return Screen("settings.html", context)


@form("/settings", settings)
def save_settings(visit: Visit) -> Context:
    player = visit.member
    wanted = {name: visit.text(name).strip() for name in ("name", "email", "mail", "timezone")}
    wanted |= {"quiet": visit.language.read_setting(visit.text("quiet").strip()) or "off"}
    wanted |= {"language": visit.text("language")}
    stored = vars(player) | {"language": visit.language.code}
    before = vars(player).copy()
    for name in ("name", "email"):
        if name in visit.form and stored[name] and not wanted[name]:
            why = Phrase("it cannot be blank, so nothing was saved; fill it in")
            raise Invalid("bad-request", why).about(name)
    changes = {name: text for name, text in wanted.items() if text not in ("", stored[name])}
    ticks = {"autokeep": "autokeep" in visit.form, "receipts": "no_receipts" not in visit.form}
    ticks["program"] = "program" in visit.form
    profile = preferences.Profile.from_text({**changes, **ticks})
    preferences.change(visit.tx, player, profile)
    if "email" in changes:
        mailed = Phrase("Saved. Open the link that we mailed to the new address.")
        return {"notice": promised(visit.tx, mailed)}
    is_same = all(vars(player)[name] == before[name] for name in (*wanted, *ticks))
    return {"notice": Phrase("Nothing has changed.") if is_same else Phrase("Saved.")}


@form("/settings/handles", settings)
def save_handles(visit: Visit) -> Context:
    wanted = preferences.Preferences.from_text({it: visit.text(it) for it in ("discord", "slack")})
    preferences.change(visit.tx, visit.member, wanted)
    return {"notice": Phrase("Saved.")}


@form("/settings/keep-address", settings)
def keep_address(visit: Visit) -> Context:
    ownership.drop_claim(visit.tx, visit.member)
    return {"notice": Phrase("Your address stays as it was.")}


@form("/settings/vacation", settings)
def set_vacation(visit: Visit) -> Context:
    player, days = visit.member, visit.text("days").strip()
    if not (days.isdecimal() and len(days) < 5):
        why = Phrase("give the vacation as a whole number of days, such as 7")
        raise Invalid("bad-request", why).about("days")
    with concerning("days"):
        vacations.set_vacation(visit.tx, player, int(days) * DAY)
    return {"notice": Phrase("Your clocks are stopped.") if int(days) else Phrase("Welcome back.")}


@form("/settings/forget-alias", settings)
def forget_alias(visit: Visit) -> Context:
    preferences.forget_alias(visit.tx, visit.member, visit.text("address"))
    return {"notice": Phrase("Replies from that address no longer count.")}


@form("/settings/revoke", settings)
def revoke(visit: Visit) -> Context | Response:
    tokens.revoke(visit.tx, visit.member, visit.text("token"))
    return go_to("home") if visit.text("token") == "all" else {"notice": Phrase("Revoked.")}


@page("/settings/export")
def export_account(visit: Visit) -> Response:
    document = encode(privacy.export(visit.tx, visit.member))
    return download("expacity-account.json", document, "application/json")


@form("/settings/erase", settings, once=True)
def erase_account(visit: Visit) -> Response:
    if key(visit.text("sure")) != key(visit.member.name):
        why = Phrase("nothing was erased; type your name to show that you mean it")
        raise Invalid("not-sure", why).about("sure")
    privacy.erase(visit.tx, visit.member)
    cookies.write("session", "")
    return go_to("erased")


@page("/erased")
def erased(visit: Visit) -> Screen | Response:
    return go_to("home") if visit.account else Screen("link.html", {"step": "erased"})
