"""What people send us, checked by pydantic and refused in plain words."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from expacity_engine.errors import did_you_mean, excerpt
from expacity_engine.phrase import Joined, Phrase, Setting, Text

from .refusals import BadValue, Invalid

_TYPES = {
    "string": Phrase("it must be text"),
    "int": Phrase("it must be a whole number"),
    "bool": Phrase("it must be true or false; where you type it, on or off"),
    "list": Phrase("it must be a list"),
    "model": Phrase("it must be a JSON object"),
}


class Form(BaseModel):
    """Named fields. One that is unknown is refused, so that a typo is never ignored."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def from_json(cls, body: bytes) -> Self:
        try:
            return cls.model_validate_json(body or b"{}", strict=True)
        except ValidationError as error:
            raise cls._refusal(error) from None

    @classmethod
    def from_text(cls, fields: Mapping[str, object]) -> Self:
        """From a query, a page's form or a mail, where `on` means true and `3` a number."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise cls._refusal(error) from None

    @classmethod
    def _refusal(cls, error: ValidationError) -> Invalid:
        # A misspelt name also leaves one missing, and is the more useful to hear of.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        field = excerpt(".".join(map(str, first["loc"])))
        why = cls._reason(field, first["type"], first.get("ctx", {}))
        refusal = Invalid("bad-request", Joined(": ", [Setting(field) or Phrase("the body"), why]))
        return refusal.about(field, why)

    @classmethod
    def _reason(cls, field: str, kind: str, details: Mapping[str, Any]) -> Text:
        """Our words for pydantic's kinds of error."""
        match kind:
            case "value_error" if isinstance(details["error"], BadValue):
                return details["error"].phrase
            case "extra_forbidden":
                known = Phrase("; the names are {names}", names=_each(cls.model_fields))
                hint = did_you_mean(field, cls.model_fields, Setting) or known
                return Phrase("there is no such name{hint}", hint=hint)
            case "literal_error":
                choices = _each(_choices(cls.model_fields[field].annotation))
                return Phrase("it must be one of: {choices}", choices=choices)
            case "string_too_long":
                return Phrase("it may have at most {most} characters", most=details["max_length"])
            case "greater_than_equal":
                return Phrase("it must be at least {least}", least=details["ge"])
            case "less_than_equal":
                return Phrase("it may be at most {most}", most=details["le"])
            case "json_invalid":
                return Phrase("it is not valid JSON ({where})", where=details["error"])
            case "missing" | "string_too_short":
                return Phrase("it is required; fill it in")
        return _TYPES.get(kind.partition("_")[0], Phrase("this value is not valid"))


def _each(words: Iterable[str]) -> Joined:
    return Joined(", ", map(Setting, words))


def _choices(annotation: object) -> list[str]:
    """The values of a `Literal`, which may be optional."""
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in get_args(annotation) for choice in _choices(part)]
