import gzip
import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from geocap.corpora.document import MAX_DOCUMENTS, MAX_TOTAL_CHARACTERS

GEOCAP = [sys.executable, "-m", "geocap"]


@pytest.mark.parametrize(
    ("name", "start", "command"),
    [
        ("map.osm.gz", b'<osm version="0.6" x="', ("places", "add")),
        ("places.csv.gz", b"name,lat,lon\n", ("places", "add")),
        ("tasks.jsonl.gz", b"{", ("summarize", "--from")),
    ],
)
def test_an_archive_that_expands_absurdly_is_refused(tmp_path, run, name, start, command):
    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(b"a" * 2**24) * 200)
    assert "over 200 times its size" in run(*command, tmp_path / name, status=1).stderr


def test_a_zip_that_expands_absurdly_is_refused(tmp_path, run):
    with zipfile.ZipFile(tmp_path / "GB.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("GB.txt", b"\n" * 70 * 2**20)
    assert "over 200 times its size" in run("places", "add", tmp_path / "GB.zip", status=1).stderr


@pytest.mark.parametrize(
    ("body", "cause"), [("<a>" * 1000, "depth"), ("<a/>" * 200_001, "elements")], ids=["deep", "wide"]
)
def test_xml_past_its_limits(tmp_path, run, body, cause):
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{body}")
    assert cause in run("corpora", "add", tmp_path / "dump.xml", status=1).stderr


def test_too_many_pixels(tmp_path, run):
    Image.new("1", (16_000, 16_000)).save(tmp_path / "huge.png")
    assert "250 megapixels" in run("caption", tmp_path / "huge.png", status=1).stderr


def test_a_task_with_too_much_text_fails_alone(tmp_path, rows):
    fine = "Foo Castle is a castle in Wales."
    documents = [["a" * (MAX_TOTAL_CHARACTERS + 1)], ["a"] * (MAX_DOCUMENTS + 1), [fine]]
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({"name": "Foo Castle", "documents": d}) for d in documents))
    long, many, good = rows("summarize", "--from", tmp_path / "t.jsonl", status=1)
    assert "characters" in long["error"] and "at most 2000" in many["error"] and good["summary"] == fine


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_task_file_as_windows_saves_it(tmp_path, rows, encoding):
    text = "Park Güell is a park in Barcelona."
    line = json.dumps({"Name": "Park Güell", "documents": [text]}, ensure_ascii=False)
    (tmp_path / "t.jsonl").write_bytes(f"{line}\r\n\r\n".encode(encoding))
    assert [row["summary"] for row in rows("summarize", "--from", tmp_path / "t.jsonl")] == [text]


@pytest.mark.parametrize("ending", ["interrupt", "closed pipe"])
def test_a_batch_ends_quietly(tmp_path, ending):
    (tmp_path / "points.csv").write_text("lat,lon\n" + "48.85,2.35\n" * 30_000)
    command = [*GEOCAP, "caption", "--from", tmp_path / "points.csv", "--workers", "2"]
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
        assert b"Paris" in process.stdout.readline()
        if ending == "interrupt":
            process.stdout.read(10_000)
            os.killpg(process.pid, signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        notes = process.stderr.read().decode()
    assert process.returncode == (130 if ending == "interrupt" else 1), notes
    assert "Traceback" not in notes and "Error" not in notes
