"""The host's settings, read from `EXPACITY_*` variables and from `expacity.env`."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import Any, Literal
from urllib.parse import quote, unquote, urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL

from expacity_engine.languages import codes, named_language

from .addresses import read_address
from .origins import Origin, read_origins
from .refusals import CannotStart
from .settings_file import SettingsFile
from .times import read_duration

_SCHEMES = {
    "database_url": ("sqlite", "postgresql", "postgres", "postgresql+psycopg"),
    "public_url": ("http", "https"),
    "mail_url": ("smtp", "smtp+starttls", "smtps", "maildir"),
    "inbox_url": ("imaps", "imap", "lmtp"),
}
_MAX_SENDER = 37
"""Of a local part's 64 octets, a reply address spends 27 on its `+secret`."""
_WINDOWS_PATH = re.compile(r"/*((?:[a-z]:[/\\]|\\\\).*)", re.IGNORECASE)
"""One that starts with a drive letter or a server, however many slashes were typed before it."""
_ESCAPES = "write / @ : in a password as %2F %40 %3A"


class Settings(BaseSettings):
    """Every setting. An empty variable counts as unset."""

    model_config = SettingsConfigDict(env_prefix="EXPACITY_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("expacity"))
    database_url: str = Field(
        default_factory=lambda known: sqlite_url(known["home"] / "expacity.db"), repr=False
    )
    public_url: str = "http://127.0.0.1:8000"
    mail_url: str = Field(
        default_factory=lambda known: maildir_url(known["home"].absolute() / "mail"), repr=False
    )
    mail_from: str = "expacity@localhost"
    inbox_url: str | None = Field(default=None, repr=False)
    plus_addresses: Literal["on", "off"] = "on"
    """Without them, a reply is known by the `Message-ID` that it answers."""
    mail_only: Literal["on", "off"] = "off"
    """Nobody but the host can reach the pages, so mail links to none."""
    oauth_client_id: str | None = None
    """If it is set, the mailbox is opened with a token and not with a password."""
    oauth_authority: str = "https://login.microsoftonline.com/common"
    tick: float = Field(default=1, ge=0.01, le=3600)
    rate_limits: Literal["on", "off"] = "on"
    signup: Literal["open", "invitation", "closed"] = "open"
    language: str = "en"
    """For visitors and players who have none of their own."""
    proxies: int = Field(default=0, ge=0, le=10)
    metrics_token: str | None = Field(default=None, min_length=16, repr=False)
    hook_hosts: str = "discord.com,hooks.slack.com,ntfy.sh"
    """The only hosts that hooks may name, or `off`."""

    @property
    def hook_origins(self) -> list[Origin]:
        return read_origins(self.hook_hosts)

    @property
    def mail_folder(self) -> Path | None:
        """Where mail is written, if it is not sent."""
        scheme, _, rest = self.mail_url.partition(":")
        if scheme.lower() != "maildir":
            return None
        return Path(unquote(_windows_path(rest) or rest.removeprefix("//")))

    def reply_address(self, secret: str) -> str:
        """Where the reply to the mail with this secret goes."""
        tag = f"+{secret}" if self.plus_addresses == "on" else ""
        return self.mail_from.replace("@", f"{tag}@")

    @field_validator("home")
    @classmethod
    def _is_folder(cls, home: Path) -> Path:
        home = Path(os.path.expanduser(home))
        if os.path.isfile(home):
            raise ValueError("it names a file, and must name a folder")
        return home

    @field_validator("language")
    @classmethod
    def _is_language(cls, text: str) -> str:
        if language := named_language(text):
            return language.code
        raise ValueError(f"it must be one of: {', '.join(codes())}")

    @field_validator("hook_hosts")
    @classmethod
    def _are_origins(cls, text: str) -> str:
        read_origins(text)
        return text

    @field_validator("tick", mode="before")
    @classmethod
    def _may_have_unit(cls, tick: object) -> object:
        return read_duration(tick) if isinstance(tick, str) and tick[-1:].isalpha() else tick

    @field_validator(*_SCHEMES)
    @classmethod
    def _is_url(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url is None:
            return None
        schemes = _SCHEMES[str(info.field_name)]
        scheme = url.partition(":")[0].strip().lower()
        if scheme not in schemes:
            raise ValueError("it must start with " + " or ".join(f"{s}://" for s in schemes))
        read = _with_path if scheme in ("sqlite", "maildir") else _with_host
        return read(url.strip(), scheme).rstrip("/")

    @field_validator("database_url")
    @classmethod
    def _is_database(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme == "sqlite" and (url.partition("?")[2] or parts.path == "/:memory:"):
            raise ValueError("it must name a file, with no options after it")
        if not url.startswith(f"{parts.scheme}://"):
            raise ValueError(f"it must start with {parts.scheme}://")
        # The rest of such a password would be taken for the host, and shown in errors.
        if parts.scheme != "sqlite" and "@" in parts.netloc.partition("@")[2] + parts.path:
            raise ValueError(_ESCAPES)
        return url

    @field_validator("public_url")
    @classmethod
    def _is_base_of_links(cls, url: str) -> str:
        if not url.isprintable() or set(url) & set(" ?#@"):
            raise ValueError("it must be a plain address, such as https://play.example.org")
        return url

    @field_validator("mail_from")
    @classmethod
    def _is_sender(cls, address: str) -> str:
        address = read_address(address)
        local = address.partition("@")[0]
        if len(local) > _MAX_SENDER or "+" in local:
            raise ValueError(f"the part before @ may have {_MAX_SENDER} characters, and no +")
        return address


def variable(name: str) -> str:
    """What a field of `Settings` is called in the environment and in the file."""
    return f"EXPACITY_{name.upper()}"


def sqlite_url(file: PurePath) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()


def maildir_url(folder: PurePath) -> str:
    return f"maildir://{quote(folder.as_posix(), safe='/:')}"


def read_value(name: str, text: str) -> str:
    """Text that was given as an argument, held to the rules of a setting. Raises `ValueError`."""
    values: dict[str, Any] = {name: text}
    try:
        return str(getattr(Settings(**values), name))
    except ValidationError as error:
        raise ValueError(_reason(error)) from None


def read_database_url(url: str) -> str:
    try:
        return read_value("database_url", url)
    except ValueError as error:
        raise CannotStart(f"The URL is wrong: {error}.") from None


def settings_file() -> SettingsFile:
    """Only the environment can say where it lies."""
    home = in_environment().get("home") or user_data_path("expacity")
    return SettingsFile(Path(os.path.expanduser(home)), list(map(variable, Settings.model_fields)))


def in_environment() -> dict[str, str]:
    """The text of each setting that the environment has."""
    found = {name.upper(): value for name, value in os.environ.items() if value}
    return {it: found[variable(it)] for it in Settings.model_fields if variable(it) in found}


def load_settings(**defaults: Any) -> Settings:
    """The environment's settings, then the file's, then `defaults`."""
    _refuse_misspelt_names()
    file, given = settings_file(), in_environment()
    entries = file.read()
    filed = {
        name: entry
        for name in Settings.model_fields
        if name not in given and (entry := entries.get(variable(name))) and entry.value
    }
    values: dict[str, Any] = defaults | {name: it.value for name, it in filed.items()} | given
    try:
        return Settings(**values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        place = f"{file.place(filed[name].line)}: " if name in filed else ""
        raise CannotStart(f"{place}{variable(name)} is wrong: {_reason(error)}.") from None


def with_changes(settings: Settings, changes: Mapping[str, str | None]) -> Settings:
    """A copy with these values, which must have been checked. None stands for the default."""
    values = {
        name: Settings.model_fields[name].default if value is None else value
        for name, value in changes.items()
    }
    return settings.model_copy(update=values)


def _windows_path(text: str) -> str | None:
    found = _WINDOWS_PATH.fullmatch(text)
    return found[1] if found else None


def _with_path(url: str, scheme: str) -> str:
    """Not by `urlsplit`, which takes a drive letter for a host and ends a path at `#`."""
    rest = url.partition(":")[2]
    if path := _windows_path(rest):
        return f"{scheme}:///{path}"
    if re.match("//[^/]", rest) or not rest.strip("/"):
        raise ValueError(f"it must name a path, as in {scheme}:///...")
    return url


def _with_host(url: str, scheme: str) -> str:
    is_for_mail = scheme.startswith(("smtp", "imap"))
    if is_for_mail:
        # These would end the login early, and have no other meaning there.
        login, at, rest = url.rpartition("@")
        url = re.sub(r"[#?\[\]]", lambda sign: quote(sign[0]), login) + at + rest
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError(f"it is not a URL; {_ESCAPES}") from None
    if is_for_mail and "@" in parts.path and parts.password is None:
        raise ValueError(_ESCAPES)
    if not parts.hostname and not scheme.startswith("postgres"):
        raise ValueError("it must name a host")
    return url


def _reason(error: ValidationError) -> str:
    reason = error.errors()[0]["msg"].removeprefix("Value error, ")
    return reason.replace("Input should", "it should").replace("String should", "it should")


def _refuse_misspelt_names() -> None:
    """A slip in `DATABASE_URL` would start an empty host. Names far from ours are not for us."""
    known = [name.upper() for name in Settings.model_fields]
    for given in os.environ:
        prefix, _, name = given.partition("_")
        near = prefix == "EXPACITY" and get_close_matches(name.upper(), known, 1, 0.85)
        if near and near[0] != name.upper():
            raise CannotStart(f"{given} is no setting; the nearest is EXPACITY_{near[0]}.")
