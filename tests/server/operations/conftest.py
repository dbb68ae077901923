import pytest

from tests.server.operations.tools import Admin


@pytest.fixture
def admin(database_url, monkeypatch, capsys):
    command = Admin(monkeypatch, capsys)
    command.use(database_url)
    return command
