import pytest

from expacity_server.delivery import sender
from expacity_server.hooks.channel import HookChannel


@pytest.fixture
def send(club, chat):
    """`send()` posts all that is due, and gives what was taken."""

    def post_all():
        known = len(chat.taken)
        while sender.send_due(club.host, HookChannel):
            pass
        return chat.taken[known:]

    return post_all
