import re

from openapi_spec_validator import validate


def test_the_document_is_valid_and_names_every_route(club):
    document = club.stranger.ok("GET", "/openapi.json")
    validate(document)
    described = {(path, verb.upper()) for path, item in document["paths"].items() for verb in item}
    served = {
        (re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), verb)
        for rule in club.app.url_map.iter_rules()
        for verb in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith(("/api/v1/", "/healthz"))
    }
    assert described == served


def test_every_route_that_changes_something_is_shown_to_take_an_idempotency_key(club):
    for path, item in club.stranger.ok("GET", "/openapi.json")["paths"].items():
        for verb, operation in item.items():
            names = [each["name"] for each in operation.get("parameters", [])]
            assert ("Idempotency-Key" in names) == (verb != "get"), (verb, path)
