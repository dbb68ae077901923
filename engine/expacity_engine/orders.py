"""Orders: what a player can ask for. `str(order)` is the text that reads back as it."""

from dataclasses import dataclass

from .places import Place

BEST = "best"
ALL = "all"


@dataclass(frozen=True, slots=True)
class Zone:
    tile: str
    at: Place

    def __str__(self) -> str:
        return f"zone {self.tile} {self.at}"


@dataclass(frozen=True, slots=True)
class Build:
    at: Place

    def __str__(self) -> str:
        return f"build {self.at}"


@dataclass(frozen=True, slots=True)
class Take:
    blocks: int = 1

    def __str__(self) -> str:
        return "take" if self.blocks == 1 else f"take {self.blocks}"


@dataclass(frozen=True, slots=True)
class Roof:
    at: Place

    def __str__(self) -> str:
        return f"roof {self.at}"


@dataclass(frozen=True, slots=True)
class Claim:
    contract: str = ALL

    def __str__(self) -> str:
        return f"claim {self.contract}"


@dataclass(frozen=True, slots=True)
class End:
    def __str__(self) -> str:
        return "end"


@dataclass(frozen=True, slots=True)
class Keep:
    """The first wish that the draw allows. A wish is an id, `1`, `2` or `best`."""

    wishes: tuple[str, ...] = (BEST,)

    def __str__(self) -> str:
        return "keep " + " or ".join(self.wishes)


@dataclass(frozen=True, slots=True)
class Undo:
    def __str__(self) -> str:
        return "undo"


Order = Zone | Build | Take | Roof | Claim | End | Keep | Undo


def draws(order: Order) -> bool:
    """Whether an order may draw cards or tiles, after which nothing can be taken back."""
    return isinstance(order, (Roof, End))
