"""Which tests run on both databases, and which go first. Patterns match from `tests/` on."""

from fnmatch import fnmatchcase

ON_BOTH_DATABASES = [
    # The store itself, and what a host does with it.
    "server/test_store.py",
    "server/operations/test_audit.py",
    "server/operations/test_backups.py",
    "server/operations/test_copying.py",
    "server/operations/test_locks.py",
    "server/operations/test_pruning.py",
    "server/operations/test_schema.py",
    "promises/",
    # Races: SQLite has one writer, and PostgreSQL locks rows.
    "server/*_rac[ei]",
    "server/*_two_workers",
    "server/*::test_several_processes",
    "server/*::test_simultaneous_starts",
    # Use cases with SQL of their own: the queue and its leases, due times, lists, keys, erasure.
    "server/mail/test_by_mail_alone.py",
    "server/mail/test_delivery.py",
    "server/mail/test_queue.py::test_a",
    "server/mail/test_blame.py::test_a_digest",
    "server/mail/test_blame.py::test_one_receiver",
    "server/inbox/test_receiving.py",
    "server/test_accounts.py",
    "server/test_channels.py",
    "server/clubs/test_founding.py",
    "server/clubs/test_ratings.py",
    "server/clubs/test_standings.py",
    "server/hooks/test_guards.py::test_a_[dh]",
    "server/hooks/test_guards.py::test_all_of",
    "server/hooks/test_posts.py::test_a_[lr]",
    "server/test_clocks.py",
    "server/test_invitations.py",
    "server/test_lobby.py",
    "server/test_one_account.py",
    "server/test_orders.py",
    "server/test_outages.py",
    "server/test_plans.py",
    "server/test_programs.py",
    "server/test_pulse.py",
    "server/test_reviews.py::test_[aio][fnt_]",
    "server/test_seats.py",
    "server/test_sharing.py",
    "server/test_talk.py",
    "server/test_thinking.py",
    "server/test_tenures.py",
    "server/inbox/test_same_verbs.py::test_refused",
    "server/operations/test_gate.py",
    "server/operations/test_limits.py",
    "server/inbox/*::test_a_mail_comes_back_over_lmtp",
    "server/inbox/*::test_settings_change_by_reply",
    "server/mail/*::test_talk_comes_once",
    "server/pages/*::test_a_visitor_signs_up",
    "server/pages/*::test_signing_out",
    "server/pages/*_open_seat",
    "server/pages/*::test_my_games_names",
    "server/pages/*::test_a_plan_that_was_dropped",
    # PostgreSQL refuses values that SQLite takes, such as a NUL or a huge number.
    "server/test_bad_requests.py",
    "server/pages/*::test_no_junk",
    # All parts together.
    "proof/*::test_nothing_is_lost",
]

SLOWEST_FIRST = [
    "server/test_season.py",
    "journeys/*_a_whole_game",
    "journeys/test_league.py",
    "proof/*::test_nothing_is_lost",
    "journeys/",
    "proof/",
    "server/test_bad_requests.py",
    "server/operations/test_processes.py",
    "cli/test_prompt.py",
    "cli/test_screen.py",
    "deploy/",
    "server/",
]
"""A slow test that starts late would keep one core busy while the others idle."""

IN_ONE_PROCESS = "promises/test_upgrade.py"
"""Its fixtures are slow to make, so one process runs all its tests on each database."""


def matches(test, pattern):
    return fnmatchcase(test, f"tests/{pattern}*")


def is_on_both_databases(test):
    return any(matches(test, pattern) for pattern in ON_BOTH_DATABASES)


def rank(test):
    places = (place for place, pattern in enumerate(SLOWEST_FIRST) if matches(test, pattern))
    return next(places, len(SLOWEST_FIRST))
