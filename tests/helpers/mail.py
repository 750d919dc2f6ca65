"""An SMTP server on the loopback interface."""

import email
import email.policy
import socket

from aiosmtpd.controller import Controller


class Inbox:
    """It keeps each mail that it accepts. `url` is its Apprise URL."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.mails, self.answer = [], "250 OK"
        self.url = f"mailto://127.0.0.1:{port}?from=news@home.example&to=ann@home.example"
        self._server = Controller(self, "127.0.0.1", port)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.answer.startswith("250"):
            mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
            self.mails.append(mail)
        return self.answer
