"""The Flask application. Making one starts no thread and touches no database."""

from flask import Flask

from expacity_engine.phrase import Phrase

from . import api, pages
from .host import Host
from .operations.gate import MAX_BODY, Gate, Observer
from .refusals import Unavailable
from .store.schema import revisions, stored_revision


def create_app(host: Host) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    app.extensions["expacity"] = host
    api.register(app)
    pages.register(app)

    @app.get("/healthz")
    def healthz() -> dict[str, str]:
        if host.database.is_damaged(host.clock()):
            raise Unavailable(
                "unavailable", Phrase("the database is damaged; its host must restore a backup")
            )
        with host.write() as tx:  # It changes nothing, but must get SQLite's write lock.
            if stored_revision(tx.connection) != revisions()[-1]:
                raise Unavailable(
                    "unavailable", Phrase("the database now belongs to another version")
                )
        return {"status": "ok"}

    gate = Gate(
        api.pulse.answering_first(host, app.wsgi_app), host.settings.proxies, _metrics(app, host)
    )
    app.wsgi_app = gate  # type: ignore[method-assign]
    return app


def _metrics(app: Flask, host: Host) -> Observer | None:
    if not host.settings.metrics_token:
        return None
    # Prometheus' client looks for the processes' shared folder as it is imported.
    from .operations import metrics

    return metrics.register(app, host, host.settings.metrics_token)
