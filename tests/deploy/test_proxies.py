"""The sample configurations in the real proxies: on loopback, with a certificate of our own."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager

import pytest
import requests
import trustme
from requests.adapters import HTTPAdapter

from expacity_server import limits
from tests.deploy.files import DEPLOY, adapted
from tests.support.processes import Server, free_port, until


def caddy(program, folder, port, upstream):
    env = {"SITE": f"https://localhost:{port}", "UPSTREAM": upstream, "HOME": str(folder)}
    adapt = [program, "adapt", "--config", DEPLOY / "Caddyfile"]
    config = json.loads(subprocess.check_output(adapt, env=env))
    # It must ask no authority for a certificate, install none, and listen nowhere else.
    config["admin"] = {"disabled": True}
    pem = str(folder / "site.pem")
    certificates = {"load_files": [{"certificate": pem, "key": pem}]}
    config["apps"]["tls"] = {"certificates": certificates, "disable_ocsp_stapling": True}
    (site,) = config["apps"]["http"]["servers"].values()
    site |= {"listen": [f"127.0.0.1:{port}"], "automatic_https": {"disable": True}}
    site |= {"tls_connection_policies": [{}], "protocols": ["h1", "h2"]}
    text = json.dumps(config)
    assert '"try_duration": 10000000000' in text
    (folder / "caddy.json").write_text(text.replace('"try_duration": 10000000000', '"retries": 0'))
    return [program, "run", "--config", folder / "caddy.json"]


def nginx(program, folder, port, upstream):
    live = "/etc/letsencrypt/live/play.example.org"
    changes = {
        "listen [::]:443 ssl;": "",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": upstream,
        f"{live}/fullchain.pem": folder / "site.pem",
        f"{live}/privkey.pem": folder / "site.pem",
    }
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f" http {{ access_log {folder}/log; {scratch}\n{adapted('nginx.conf', changes)} }}"
    )
    return [program, "-e", "stderr", "-c", folder / "nginx.conf"]


@contextmanager
def running(command, folder, port):
    with (folder / "log").open("ab") as log:
        process = subprocess.Popen(command, env={"HOME": str(folder)}, stdout=log, stderr=log)

    def is_listening():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        until(is_listening)
        yield
    finally:
        process.terminate()
        process.wait()


class From(HTTPAdapter):
    """Connects from one of loopback's addresses."""

    def __init__(self, address):
        super().__init__()
        self.init_poolmanager(1, 1, source_address=(address, 0))


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_a_proxy_names_the_true_client_and_logs_no_link(proxy, require, tmp_path):
    path = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    program = require(shutil.which(proxy.__name__, path=path), proxy.__name__)
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(trusted := str(tmp_path / "authority.pem"))
    site = authority.issue_cert("localhost")
    site.private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")

    def sign_up(address, claims="192.0.2.1"):
        headers = {"X-Forwarded-For": claims, "X_Forwarded_For": claims}
        url, bad_name = f"https://localhost:{port}/api/v1/players?code=private", {"name": "?"}
        with requests.Session() as session:
            session.mount("https://", From(address))
            return session.post(url, json=bad_name, headers=headers, verify=trusted, timeout=60)

    with closing(Server(tmp_path / "server", EXPACITY_PROXIES="1")) as server:
        server.start("--no-worker")
        with running(proxy(program, tmp_path, port, f"127.0.0.1:{server.port}"), tmp_path, port):
            for number in range(limits.SIGN_UPS.most):
                assert sign_up("127.0.0.2", f"192.0.2.{number}").status_code == 422
            assert sign_up("127.0.0.2", "198.51.100.1").status_code == 429
            neighbour = sign_up("127.0.0.3")
            assert neighbour.status_code == 422
            assert neighbour.headers["Strict-Transport-Security"]
            server.close()
            assert sign_up("127.0.0.3").status_code == 502
    assert "private" not in (tmp_path / "log").read_text() + server.log.read_text()
