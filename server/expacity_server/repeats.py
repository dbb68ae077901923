"""Doing a request once, however often it comes, where its answer holds a secret such as a token.

The answer is stored under a key that only the request gives, so the database alone reveals nothing.
"""

import hashlib
from collections.abc import Callable

from .host import Transaction
from .store.tables import SealedAnswer


def once(tx: Transaction, request: bytes, work: Callable[[], bytes]) -> bytes:
    """What `work` gives, or gave the first time. A racing twin waits here for the first.

    `request` must hold something that others cannot guess. Call this inside a savepoint, so that
    a `work` that raises leaves no empty answer behind.
    """
    digest = hashlib.sha256(b"name " + request).hexdigest()
    if first := tx.insert_new(SealedAnswer, digest=digest, created_at=tx.now):
        answer = work()
        tx.update_all(
            SealedAnswer, SealedAnswer.digest == digest, body=_pad(answer, request, first)
        )
        return answer
    stored = tx.one(SealedAnswer, digest=digest)
    return _pad(stored.body, request, stored)


def _pad(data: bytes, request: bytes, row: SealedAnswer) -> bytes:
    """XOR with a key stream, so it both seals and unseals. No two answers share a stream."""
    pad = hashlib.shake_256(f"pad {row.created_at:.6f} ".encode() + request).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, pad, strict=True))
