"""An answer that a browser saves as a file."""

from flask import Response


def download(name: str, content: str | bytes, mimetype: str) -> Response:
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=saved_as, mimetype=mimetype)
