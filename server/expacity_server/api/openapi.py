"""The OpenAPI 3.1 document, made from the routes' signatures and docstrings."""

import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from inspect import getdoc
from types import UnionType
from typing import Any, NotRequired, get_args, get_origin, get_type_hints, is_typeddict

import typing_extensions
from pydantic import TypeAdapter

from expacity_engine.api_documents import DoneDoc, ProblemDoc

from ..store.tables import Player
from .routing import PREFIX, ROUTES, Csv, Later, Route

Json = dict[str, Any]

_PARAMETER = re.compile(r"<(?:(int):)?(\w+)>")
_ERRORS = {
    "401": "No valid token",
    "403": "Not allowed for this caller",
    "404": "No such thing, or not yours to see",
    "409": "Not now: not your turn, a stale version, or the wrong stage of the game",
    "413": "The body is too large",
    "422": "Unreadable or illegal",
    "429": "Too fast",
    "503": "The database or this game is not available",
}


@cache
def document() -> Json:
    kinds = {ProblemDoc, *map(_result, ROUTES)} - {Csv}
    kinds |= {route.needs["body"] for route in ROUTES if "body" in route.needs}
    found, definitions = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(_for_pydantic(kind))) for kind in kinds],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {kind: schema for (kind, _), schema in found.items()}
    paths: Json = {}
    for route in ROUTES:
        path = PREFIX + _PARAMETER.sub(r"{\2}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(route, schemas)
    for path, name, summary in (
        ("/healthz", "health", "200 when the server can serve."),
        (f"{PREFIX}/openapi.json", "openapi", "This document."),
    ):
        answers = {"200": _content("Done", "application/json", {"type": "object"})}
        paths[path] = {"get": {"operationId": name, "summary": summary, "responses": answers}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Expacity", "version": version("expacity")},
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {
                status: _content(text, "application/problem+json", schemas[ProblemDoc])
                for status, text in _ERRORS.items()
            },
        },
    }


def _operation(route: Route, schemas: dict[Any, Json]) -> Json:
    needs = route.needs
    summary, _, description = (getdoc(route.handler) or "").partition("\n\n")
    if (result := _result(route)) is Csv:
        done = _content("Done", "text/csv", {"type": "string"})
    else:
        done = _content("Done", "application/json", schemas[result])
    operation: Json = {
        "operationId": route.name,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": description,
        "parameters": _parameters(route),
        "responses": {
            str(route.status): done,
            **{status: {"$ref": f"#/components/responses/{status}"} for status in _ERRORS},
        },
    }
    if Later in get_args(needs["return"]):
        operation["responses"]["202"] = _content("Not yet", "application/json", schemas[DoneDoc])
    if "player" in needs:
        operation["security"] = [{"token": []}] + ([] if needs["player"] is Player else [{}])
    if body := needs.get("body"):
        required = any(field.is_required() for field in body.model_fields.values())
        content = {"application/json": {"schema": schemas[body]}}
        operation["requestBody"] = {"required": required, "content": content}
    return operation


def _parameters(route: Route) -> list[Json]:
    parameters: list[Json] = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer", "minimum": 0} if is_number else {"type": "string"},
        }
        for is_number, name in _PARAMETER.findall(route.path)
    ]
    if query := route.needs.get("query"):
        for name, schema in query.model_json_schema()["properties"].items():
            # A query string has no null: an optional value is simply left out.
            parameters.append(
                {"name": name, "in": "query", "schema": schema.get("anyOf", [schema])[0]}
            )
    if route.method != "GET":
        parameters.append({"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}})
    return parameters


def _content(description: str, kind: str, schema: Json) -> Json:
    return {"description": description, "content": {kind: {"schema": schema}}}


def _result(route: Route) -> Any:
    """The document in `Doc`, `Doc | Refusal` or `Callable[[], Doc]`."""
    returned = route.needs["return"]
    if get_origin(returned) is Callable:
        return get_args(returned)[1]
    return get_args(returned)[0] if isinstance(returned, UnionType) else returned


@cache
def _for_pydantic(kind: Any) -> Any:
    """The same type, with the TypedDict that pydantic asks for on Python 3.11."""
    if is_typeddict(kind):
        hints = get_type_hints(kind, include_extras=True)
        fields = {name: _for_pydantic(hint) for name, hint in hints.items()}
        make: Any = typing_extensions.TypedDict
        twin = make(kind.__name__.removesuffix("Doc"), fields)
        twin.__doc__ = kind.__doc__
        return twin
    origin, parts = get_origin(kind), get_args(kind)
    if origin is NotRequired:
        return origin[_for_pydantic(parts[0])]
    if origin in (list, dict):
        return origin[tuple(map(_for_pydantic, parts))]
    if origin is UnionType and len(parts) == 2:
        return _for_pydantic(parts[0]) | _for_pydantic(parts[1])
    return kind
