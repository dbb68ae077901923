"""Pages to read: the illustrated rules, and the API's description."""

import json
from functools import cache
from typing import Any

from expacity_engine import limits
from expacity_engine.documents import describe_cards
from expacity_engine.rulebook import standard_rules

from ..api import openapi
from . import figures
from .routing import Screen, Visit, page

_PLAIN_NAMES = {
    "expacity_server__api__games__Plan": "NewPlan",
    "expacity_server__api__openapi__Plan": "Plan",
}
"""Two schemas were released under these names, so the OpenAPI document itself must keep them."""


@page("/rules")
def rules(visit: Visit) -> Screen:
    box = standard_rules()
    context = {"box": box, "cards": describe_cards(box, visit.language), "limits": limits}
    return Screen("rules.html", context | {"figures": figures.lessons(visit.language)})


@page("/docs")
def api_docs(visit: Visit) -> Screen:
    document = _with_plain_names()
    groups: dict[str, list[tuple[str, str, Any]]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            group = operation.get("tags", ["server"])[0]
            groups.setdefault(group, []).append((method.upper(), path, operation))
    context = {"groups": groups, "components": document["components"]}
    return Screen("api.html", context | {"base": visit.tx.settings.public_url})


@cache
def _with_plain_names() -> Any:
    text = json.dumps(openapi.document())
    for published, plain in _PLAIN_NAMES.items():
        text = text.replace(published, plain)
    return json.loads(text)
