import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

MEDIAWIKI = Path("/usr/share/mediawiki")
PAGES = {
    "Park Güell": "'''Park Güell''' is a public [[park]] in Barcelona.\n== History ==\nThe park was opened in 1926.",
    "Parc Guell": "#REDIRECT [[Park Güell]]",
    "Newport, Wales": "Newport is a city in Wales.",
    "Newport, Oregon": "Newport is a city in Oregon.",
}


@pytest.fixture
def api(tmp_path):
    if not (MEDIAWIKI.exists() and shutil.which("php")):
        pytest.skip("install Debian's mediawiki and php-sqlite3")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    host, settings = f"127.0.0.1:{address[1]}", tmp_path / "LocalSettings.php"
    options = {"cwd": MEDIAWIKI, "env": os.environ | {"MW_CONFIG_FILE": str(settings)}}

    def php(script, *arguments, text=""):
        subprocess.run(["php", f"maintenance/{script}.php", *arguments], input=text.encode(), check=True, **options)

    places = f"--dbpath={tmp_path}", f"--confpath={tmp_path}", f"--server=http://{host}", "--scriptpath="
    php("install", "--dbtype=sqlite", *places, "--pass=only-for-this-test", "--extensions=TextExtracts", "W", "Admin")
    for title, text in PAGES.items():
        php("edit", title, text=text)
    php("rebuildtextindex")
    with subprocess.Popen(["php", "-S", host], stderr=subprocess.DEVNULL, **options) as server:
        for _ in range(100):
            with socket.socket() as probe:
                if probe.connect_ex(address) == 0:
                    break
            time.sleep(0.1)
        yield f"http://{host}/api.php"
        server.terminate()


def test_against_mediawiki_itself(api, run, monkeypatch):
    monkeypatch.setenv("GEOCAP_WIKIPEDIA_URL", api)
    monkeypatch.setenv("GEOCAP_WIKIVOYAGE_URL", api)
    result = run("summarize", "parc Guell")
    assert result.stdout == "Park Güell is a public park in Barcelona. The park was opened in 1926.\n"
    assert "Wikipedia failed" not in result.stderr and "Wikivoyage failed" not in result.stderr
    assert "Newport, Oregon" in run("summarize", "Newport", status=1).stderr
