"""Real processes: starting, stopping, and several of them on one database."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
import requests

from expacity_server import limits
from expacity_server.operations.gate import MAX_BODY
from tests.support.processes import EXPACITY, Server, together, until

TOKEN = "a-token-for-the-scraper"


@pytest.fixture
def cluster(server, club, tmp_path):
    """Two hosts on one database, the first with two web processes. `club` is a third."""
    server.env["EXPACITY_METRICS_TOKEN"] = TOKEN
    url = server.env["EXPACITY_DATABASE_URL"]
    with closing(Server(tmp_path / "second", EXPACITY_DATABASE_URL=url)) as second:
        yield server.start("--workers", "2"), second.start("--no-worker")


def test_several_processes_behave_as_one(cluster, club):
    """One start serves all of these, since it takes seconds."""
    races_have_one_winner_and_nobody_sees_a_stale_game(cluster, club)
    twins_play_once(cluster, club)
    a_limit_is_shared(cluster)
    latencies_are_added_up(cluster[0])
    for host in cluster:
        host.close()
        assert host.process.returncode == 0
        assert not re.search("WARNING|ERROR|Traceback", host.log.read_text())


def races_have_one_winner_and_nobody_sees_a_stale_game(cluster, club):
    game = club.game("ann", "bob")
    path = f"/games/{game}"
    for _ in range(3):
        mover = club.mover(game)
        body = {"orders": mover.plain_turn(game), "version": mover.view(game)["version"]}
        answers = together(
            8,
            lambda n, m=mover, b=body: cluster[n % 2].call(m.token, "POST", f"{path}/orders", **b),
        )
        assert sorted(answer.status_code for answer in answers) == [200] + 7 * [409]
        views = together(8, lambda n, m=mover: cluster[n % 2].call(m.token, "GET", path).json())
        assert {view["version"] for view in views} == {club.match(game).table.version}


def twins_play_once(cluster, club):
    token, key = club.member("cat").token, {"Idempotency-Key": "twins"}
    made = together(8, lambda n: cluster[n % 2].call(token, "POST", "/games", key, invite=["ann"]))
    (game,) = club.member("cat").ok("GET", "/games")["games"]
    assert {answer.json()["id"] for answer in made} == {game["id"]}


def a_limit_is_shared(cluster):
    most = limits.SIGN_UPS.most
    answers = together(
        most + 4, lambda n: cluster[n % 2].call("", "POST", "/players", name=f"p{n}")
    )
    assert sorted(answer.status_code for answer in answers) == most * [201] + 4 * [429]


def latencies_are_added_up(host):
    def scrape(_):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        text = requests.get(f"{host.url}/metrics", headers=headers, timeout=60).text
        return re.search(r'_count\{method="GET",route="/api/v1/me",status="401"\} (.*)', text)[1]

    together(30, lambda _: host.call("", "GET", "/me"))
    assert set(together(10, scrape)) == {"30.0"}


def test_simultaneous_starts_migrate_once(database_url):
    start = (
        "import alembic.command; from expacity_server.host import open_host;"
        "print(flush=True); input(); open_host().close()"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    env = os.environ | {"EXPACITY_DATABASE_URL": database_url}
    with ExitStack() as stack:
        starts = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", start], env=env, **options))
            for _ in range(4)
        ]
        for process in starts:
            process.stdout.readline()
        ends = together(4, lambda n: (starts[n].communicate(b"\n")[0], starts[n].returncode))
    assert ends == 4 * [(b"", 0)]


def begin_post(server, stack, **headers):
    connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=30)))
    connection.putrequest("POST", "/api/v1/players")
    for name, value in headers.items():
        connection.putheader(name.replace("_", "-"), value)
    connection.endheaders()
    return connection


def test_a_body_counts_only_whole_and_a_long_one_is_refused_before_its_end(server):
    def chunk(text):
        return b"%x\r\n%s\r\n" % (len(text), text)

    server.start("--no-worker")
    with ExitStack() as stack:
        announced = begin_post(server, stack, Content_Length=10**10)
        endless = begin_post(server, stack, Transfer_Encoding="chunked")
        endless.send(chunk(b'{"name": "ann"}') + chunk(b" " * MAX_BODY))
        for connection in (announced, endless):
            answer = connection.getresponse()
            assert (answer.status, json.load(answer)["code"]) == (413, "too-large")
        broken_off = begin_post(server, stack, Content_Length=100)
        broken_off.send(b'{"name": "ann"}')
        broken_off.sock.shutdown(socket.SHUT_WR)
        until(lambda: server.log.read_text().count("POST /api/v1/players") == 3)
        fitting = begin_post(server, stack, Transfer_Encoding="chunked")
        fitting.send(chunk(b'{"name": "ann"}'.ljust(MAX_BODY)) + chunk(b""))
        assert fitting.getresponse().status == 201


def test_sigterm_lets_a_request_finish(server):
    body = b'{"name": "ann"}'
    server.start()
    with ExitStack() as stack:
        slow = begin_post(server, stack, Content_Length=len(body), Expect="100-continue")
        assert slow.sock.recv(100).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        until(lambda: not is_listening(server.port))
        slow.send(body)
        assert slow.getresponse().status == 201
    assert server.process.wait() == 0
    assert server.log.read_text().endswith(" stopped\n")


def test_ctrl_c_reaches_every_process_and_is_no_crash(server):
    server.start(own_group=True)
    os.killpg(server.process.pid, signal.SIGINT)
    assert server.process.wait() == 0
    assert server.log.read_text().endswith(" stopped\n")


def test_a_hang_up_stops_the_server(server):
    server.start().process.send_signal(signal.SIGHUP)
    assert server.process.wait(30) == 0
    assert server.log.read_text().endswith(" stopped\n")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_worker_alone_moves_bots_and_stops_on_sigterm(server, club):
    club.now = 0
    game = club.game("ann", "bot:easy")
    if not club.match(game).mover.bot:
        club.member("ann").take_turn(game)
    command = [EXPACITY, "worker"]
    with subprocess.Popen(command, env=os.environ | server.env, stderr=subprocess.PIPE) as worker:
        try:
            until(lambda: not club.match(game).mover.bot)
        finally:
            worker.terminate()
        log = worker.communicate()[1]
    assert worker.returncode == 0
    assert log.endswith(b" stopped\n")


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_a_wrong_setting_stops_the_start(command):
    env = os.environ | {"EXPACITY_SIGNUP": "ajar"}
    done = subprocess.run([EXPACITY, *command], env=env, capture_output=True, text=True)
    sentence = "EXPACITY_SIGNUP is wrong: it should be 'open', 'invitation' or 'closed'.\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", sentence)


@pytest.mark.parametrize("run", ["work()", "serve('127.0.0.1', 0, 1, with_worker=True)"])
def test_a_signal_that_does_not_wake_the_main_thread_still_stops_it(run):
    program = (
        "import signal, threading; from expacity_server import serving, worker;"
        "worker.reminders.remind_one = lambda host: threading.Event().wait(0.5)"
        " or signal.pthread_kill(threading.get_ident(), signal.SIGTERM);"
        f"serving.{run}"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr[-9:]) == (0, b" stopped\n")
