"""Use cases about an account, which span its games: access, settings, vacations and privacy."""
