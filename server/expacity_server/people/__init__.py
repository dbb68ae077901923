"""Who people are: players, their names, tokens, links, calendars and languages."""
