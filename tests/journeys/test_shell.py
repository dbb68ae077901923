"""Two people play a whole game with the installed command, a server process and real SMTP."""

import json
import os
import re
import subprocess

from tests.support.processes import EXPACITY
from tests.support.random_games import SMALL_SET


class Laptop:
    """One person's shell, with a home of its own."""

    def __init__(self, home):
        self.env = os.environ | {"EXPACITY_HOME": str(home)}

    def __call__(self, *words, status=0):
        done = subprocess.run([EXPACITY, *words], env=self.env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    def take_turn(self):
        orders = self("hint").splitlines()[0]
        return json.loads(self("play", orders, "--json"))["view"]


def command_in(mail, name):
    """The words of a command that a mail tells its reader to run."""
    text = mail.get_body(["plain"]).get_content()
    return re.search(f"expacity ({name} .*)", text)[1].split()


def test_a_game_from_signup_to_verify_with_a_kill_in_the_middle(server, smtp, tmp_path):
    server.env["EXPACITY_MAIL_URL"] = smtp.url
    server.start()
    people = {name: Laptop(tmp_path / name) for name in ("ann", "bob")}
    ann, bob = people.values()

    ann("signup", "ann", "ann@example.org", "--server", server.url)
    ann(*command_in(smtp.wait_for("ann@example.org", "confirm"), "confirm"))
    (tmp_path / "small.toml").write_text(SMALL_SET)
    game = ann("new", "bob@example.org", "--rules", str(tmp_path / "small.toml")).strip()

    invitation = smtp.wait_for("bob@example.org", "invitation")
    bob(*command_in(invitation, "login"))
    view = json.loads(bob(*command_in(invitation, "join"), "--json"))
    first_mail = smtp.wait_for(f"{view['to_move']}@example.org", "turn")
    assert first_mail["X-Expacity-Game"] == game
    for _ in range(4):
        view = people[view["to_move"]].take_turn()

    mover = people[view["to_move"]]
    zoning = mover("legal").splitlines()[0]
    acknowledged = json.loads(mover(*zoning.split(), "--json"))["view"]
    server.kill()
    mover("board", status=3)
    server.start()
    view = json.loads(mover("board", "--json"))
    for field in "version", "tiles", "you", "fingerprint":
        assert view[field] == acknowledged[field]

    while view["status"] == "running":
        view = people[view["to_move"]].take_turn()
    for name in people:
        assert smtp.wait_for(f"{name}@example.org", "result")["X-Expacity-Game"] == game
    (tmp_path / "game.json").write_text(bob("export"))
    server.close()
    proof = "--commitment", view["commitment"], "--fingerprint", acknowledged["fingerprint"]
    verdict = json.loads(ann("verify", str(tmp_path / "game.json"), *proof, "--json"))
    assert verdict["scores"] == {player["name"]: player["score"] for player in view["players"]}


def test_a_bot_plays_a_game_out_and_the_worker_reviews_it(server, tmp_path):
    server.start()
    robo = Laptop(tmp_path / "robo")
    robo("signup", "robo", "--server", server.url)
    robo("set", "program", "on")
    (tmp_path / "small.toml").write_text(SMALL_SET)
    game = robo("new", "bot:normal", "--rules", str(tmp_path / "small.toml")).strip()
    turns = robo("bot", "random", "--once").count(f"{game}: played turn")
    review = json.loads(robo("review", "--json"))
    assert [turn["name"] for turn in review["turns"]].count("robo") == turns > 0
