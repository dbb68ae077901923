"""The ways in which a command fails, each with its exit status."""

from typing import Any

from expacity_engine.phrase import Text, WordedError


class Failure(WordedError):
    """A command that was not done. Its phrase names the cause and the way out.

    `problem` is the server's problem document, when it was the server that said no.
    """

    status = 1

    def __init__(self, phrase: Text, problem: dict[str, Any] | None = None) -> None:
        super().__init__(phrase)
        self.problem = problem or {}


class WrongUsage(Failure):
    status = 2


class NotReached(Failure):
    status = 3


class NotSignedIn(Failure):
    status = 4
