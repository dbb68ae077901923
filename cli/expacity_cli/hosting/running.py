"""`serve` and `worker`."""

from typing import Annotated

import typer

from .opening import in_one_sentence, loaded_settings, warn


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes.")] = 1,
    worker: Annotated[bool, typer.Option(help="Also run the scheduler and the mail.")] = True,
) -> None:
    """Run the API, the pages, the scheduler and the mail. Creates or migrates the database."""
    from expacity_server import serving
    from expacity_server.inbox.checking import gaps
    from expacity_server.settings import settings_file

    from . import own_login

    with in_one_sentence():
        settings = loaded_settings()
        host, port = serving.free_address(host, port)
        if worker:
            warn(gaps(settings))
        if settings_file().path.exists():
            own_login.follow(settings, host, port)
        serving.serve(host, port, workers, with_worker=worker)


def worker() -> None:
    """Run the scheduler and the mail alone, beside 'serve --no-worker'."""
    from expacity_server import serving
    from expacity_server.inbox.checking import gaps

    with in_one_sentence():
        warn(gaps(loaded_settings()))
        serving.work()
