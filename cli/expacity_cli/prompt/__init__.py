"""The interactive prompt: one screen for a game, and a walk through all that wait."""

from .walk import Walk

__all__ = ["Walk"]
