"""A real SMTP server on loopback that keeps what it is given."""

import asyncio
import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.processes import free_port, until


class _HangingUp(Controller):
    """The library's own leaves connections open as it stops, and a later test gets the warning."""

    sessions = ()

    def factory(self):
        self.sessions += (session := super().factory(),)
        return session

    def stop(self):
        asyncio.run_coroutine_threadsafe(self._hang_up(), self.loop).result()
        super().stop()

    async def _hang_up(self):
        self.loop.remove_reader(self.server.sockets[0].fileno())
        for _ in range(10):  # Accepting and closing each take a few turns of the loop.
            for session in self.sessions:
                if session.transport and not session.transport.is_closing():
                    session.transport.abort()
            await asyncio.sleep(0)


class Smtp:
    """Set `answers[address]` to a reply such as "550 no such user" to refuse that recipient.

    `verdict` gives the reply to a whole message, and one that it refuses is not kept.
    """

    def __init__(self, **options):
        self.port, self.options = free_port(), options
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.messages, self.answers, self.controller = [], {}, None
        self.verdict, self.connections = lambda message: "250 OK", 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.controller = _HangingUp(
            self, hostname="127.0.0.1", port=self.port, ready_timeout=60, **self.options
        )
        self.controller.start()
        return self

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    def to(self, address, kind=None):
        return [
            message
            for message in self.messages
            if message["To"].addresses[0].addr_spec == address
            and kind in (None, message["X-Expacity-Kind"])
        ]

    def wait_for(self, address, kind, number=1):
        """The nth mail of a kind to an address, once it has come."""
        return until(lambda: self.to(address, kind)[number - 1 :])[0]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.answers:
            envelope.rcpt_tos.append(address)
        return self.answers.get(address, "250 OK")

    async def handle_EHLO(self, server, session, envelope, name, responses):
        session.host_name, self.connections = name, self.connections + 1
        return responses

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if (reply := self.verdict(message)).startswith("2"):
            self.messages.append(message)
        return reply
