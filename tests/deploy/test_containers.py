"""What can be checked of the image and the compose file with no Docker engine."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from expacity_server.settings import Settings
from tests.deploy.files import DEPLOY, ROOT, adapted


@pytest.fixture
def compose(require, tmp_path):
    """Compose's reading of the file, given these lines besides the sample settings."""
    program = require(shutil.which("docker-compose"), "docker-compose")
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)

    def read(lines):
        (tmp_path / ".env").write_text((DEPLOY / "expacity.env").read_text() + lines)
        command = [program, "config", "--format", "json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return read


def test_compose_publishes_only_the_proxy_and_gives_valid_settings(compose):
    done = compose("POSTGRES_PASSWORD='a p@ss/word'\n")
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    for name in ("web", "worker"):
        env = services[name]["environment"]
        ours = {key[9:].lower(): value for key, value in env.items() if key.startswith("EXPACITY_")}
        assert Settings(**ours).public_url == services["proxy"]["environment"]["SITE"]
        assert env["PGPASSWORD"] == "a p@ss/word"


def test_compose_has_no_default_password(compose):
    done = compose("")
    assert done.returncode
    assert "POSTGRES_PASSWORD" in done.stderr


def test_the_files_that_the_image_copies_make_a_server_that_passes_its_check(server, tmp_path):
    dockerfile = adapted("Dockerfile", {"8000": server.port})
    (source := tmp_path / "src").mkdir()
    for line in re.findall(r"^COPY ([^-].*) \S+$", dockerfile, re.MULTILINE):
        for name in line.split():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    carried = {file.name for file in (site / "expacity_engine/languages/hu").iterdir()}
    assert carried >= {"messages.mo", "compiled.json", "rules.md"}
    _, *words = json.loads(re.search(r"HEALTHCHECK .*\n +CMD (.*)", dockerfile)[1])

    def health():
        return subprocess.run([sys.executable, *words], capture_output=True).returncode

    assert health() == 1
    server.env["PYTHONPATH"] = str(site)
    server.env["PYTHONDONTWRITEBYTECODE"] = ""
    server.start()
    assert health() == 0
    assert list(site.glob("expacity_server/__pycache__/app.*")), "it ran from the checkout"
