"""The service in one process: real routes, use cases and database, and an injected clock."""

from datetime import UTC, datetime

from expacity_server.accounts import access
from expacity_server.app import create_app
from expacity_server.games.match import Match
from expacity_server.host import open_host
from expacity_server.jobs import bot_turns, reminders
from expacity_server.jobs.deadlines import Timekeeper, WebWatch
from expacity_server.settings import Settings
from expacity_server.times import read_duration
from tests.support import outbox

START = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()


class Member:
    """One caller of the API. Paths are under /api/v1."""

    def __init__(self, club, name, token):
        self.club, self.name, self.token = club, name, token
        self.email = f"{name}@example.org"

    def call(self, method, path, headers=(), **body):
        headers = dict(headers, **({"Authorization": f"Bearer {self.token}"} if self.token else {}))
        client = self.club.app.test_client()
        return client.open(f"/api/v1{path}", method=method, json=body or None, headers=headers)

    def ok(self, method, path, **body):
        response = self.call(method, path, **body)
        assert response.status_code < 300, response.json
        return response.json

    def view(self, game):
        return self.ok("GET", f"/games/{game}")

    def play(self, game, orders, **options):
        return self.call("POST", f"/games/{game}/orders", orders=orders, **options)

    def plain_turn(self, game):
        """A whole turn that is legal for a player's first 16 turns."""
        view = self.view(game)
        return f"zone {view['you']['hand'][0]} {view['free'][0]}; take 3; end; keep 1"

    def take_turn(self, game):
        """Play the adviser's turn."""
        orders = self.ok("GET", f"/games/{game}/hint")["hints"][0]["orders"]
        return self.ok("POST", f"/games/{game}/orders", orders=orders)["view"]


class Club:
    def __init__(self, home, language=None, **settings):
        """`language` stands in for the one that the settings name."""
        self.language = language
        self.now, self._stepped = START, 0
        self.members = {}
        self.settings = {"home": home, "rate_limits": "off", **settings}
        self._open()
        self.stranger = Member(self, "stranger", None)

    def _open(self):
        self.host = open_host(Settings(**self.settings), lambda: self.now, language=self.language)
        self.app = create_app(self.host)
        self.timekeeper = Timekeeper(self.host, self.steady)
        self.web = WebWatch(self.host, self.steady)  # Clocks heed it once it has `answered`.

    def steady(self):
        """The time by a clock that never steps."""
        return self.now - self._stepped

    def step(self, seconds):
        """Set the system clock forward or back, while no time passes."""
        self.now += seconds
        self._stepped += seconds

    def restart(self, **settings):
        """A new process on the same database. Time that passed without ticks was downtime."""
        self.close()
        self.settings |= settings
        self._open()

    def close(self):
        self.host.close()

    def member(self, name, *, email=True):
        if name not in self.members:
            with self.host.write() as tx:
                token = access.add_player(tx, name, f"{name}@example.org" if email else None)
            self.members[name] = Member(self, name, token)
        return self.members[name]

    def game(self, *names, **options):
        """A running game between these people and bots. The first creates it."""
        people = [self.member(name) for name in names if not name.startswith("bot:")]
        game = people[0].ok("POST", "/games", invite=list(names[1:]), **options)["id"]
        for person in people[1:]:
            person.ok("POST", f"/games/{game}/join")
        return game

    def match(self, game):
        """The game with its secrets, to look at."""
        with self.host.read() as tx:
            return Match.load(tx, game)

    def mover(self, game):
        return self.members[self.match(game).mover.name]

    def waiter(self, game):
        """Whoever moves after the mover."""
        match = self.match(game)
        return self.members[match.names[match.table.order[match.table.turn % len(match.names)]]]

    def finish(self, game):
        """Play a game to its end on the adviser's turns."""
        while (match := self.match(game)).table.status == "running":
            if match.mover.bot:
                assert bot_turns.move_one(self.host)
            else:
                self.mover(game).take_turn(game)

    def mails(self, **equal):
        return outbox.mails(self.host, **equal)

    def send_mail(self):
        """Run the sender until nothing is due. Without a `mail_url`, it fills a Maildir."""
        while outbox.send_due(self.host):
            pass

    def tick(self):
        """One look by the scheduler, except for sending mail."""
        self.timekeeper.beat(self.now)
        while reminders.remind_one(self.host) or bot_turns.move_one(self.host):
            pass
        while reminders.attend_to_league(self.host):
            pass

    def wait(self, duration):
        """Let time pass with the server up, then tick. `duration` is seconds, or like `3d`."""
        seconds = read_duration(duration) if isinstance(duration, str) else duration
        self.timekeeper.beat(self.now)
        self.now += seconds
        with self.host.write() as tx:
            tx.connection.exec_driver_sql(f"UPDATE heartbeat SET at = {self.now}")
        self.tick()
