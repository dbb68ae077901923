"""Use cases that span a club's games: leagues, their standings, and players' careers."""
