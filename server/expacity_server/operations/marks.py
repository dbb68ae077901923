"""`expacity admin unmark`: sending news again to addresses that were marked as bouncing."""

from sqlmodel import col

from expacity_engine.errors import excerpt

from ..clubs import lobby
from ..games import clocks, invitations
from ..games.match import matches_of
from ..host import Transaction
from ..people import players
from ..store.tables import Player
from .failures import NotDone


def marked(tx: Transaction) -> list[Player]:
    return tx.select(Player, col(Player.bounce).is_not(None), order_by=[Player.id])


def find_marked(tx: Transaction, who: str) -> Player:
    player = players.find(tx, who)
    if not (player and player.bounce):
        why = "is not marked" if player else "is no player's name or address"
        raise NotDone(f"Nothing was done: '{excerpt(who, 80)}' {why}; see 'expacity admin outbox'.")
    return player


def clear(tx: Transaction, player: Player) -> int:
    """Announce anew each invitation and turn that waits for the player. Gives how many turns."""
    tx.update(player, bounce=None)
    invitations.send_held(tx, player, again=True)
    lobby.send_held(tx, player, again=True)
    waiting = [
        match
        for match in matches_of(tx, player, "running")
        if match.mover.player_id == player.id and not match.mover.bot
    ]
    for match in waiting:
        clocks.announce_turn(match)
    return len(waiting)
