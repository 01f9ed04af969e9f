"""The image tower: its answers, and how its weights get here and are kept."""

import os
import runpy
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest
from helpers import PALACE_PHOTO, ROOT, in_turn
from PIL import Image

from geocap.captioner.subject import encoder
from geocap.captioner.subject.encoder import FLOAT_GRAPH, INT8_GRAPH, ImageEncoder
from geocap.captioner.subject.tower.hub import model_files
from geocap.captioner.subject.tower.layout import ENCODER, ENCODER_REVISION, TOWER_BYTES, TOWER_START, WEIGHTS_FILE
from geocap.captioner.subject.tower.runtime import CPU

ADDRESS = f"/{ENCODER}/resolve/{ENCODER_REVISION}/{WEIGHTS_FILE}"
FILE_BYTES = TOWER_START + TOWER_BYTES
PICTURES = [Image.open(path).resize((224, 224)) for path in (PALACE_PHOTO, PALACE_PHOTO.with_name("flower.jpg"))]


@pytest.fixture(scope="module")
def published():
    return model_files(ENCODER, ENCODER_REVISION, ("config.json", WEIGHTS_FILE), "1.5 GB")


@pytest.fixture(scope="module")
def reference(published):
    import torch
    from transformers import SiglipVisionModel

    pixels = torch.tensor(np.stack(PICTURES)).permute(0, 3, 1, 2) / 127.5 - 1
    pooled = SiglipVisionModel.from_pretrained(published)(pixel_values=pixels).pooler_output
    return torch.nn.functional.normalize(pooled).detach().numpy()


def test_the_tower_agrees_with_transformers(reference, home):
    assert (ImageEncoder(home).embed(PICTURES) * reference).sum(axis=1).min() > 0.995


def test_the_graph_for_gpus_agrees_more_closely(reference, home, monkeypatch):
    monkeypatch.setattr(encoder, "installed_gpu", lambda: CPU)
    assert (ImageEncoder(home).embed(PICTURES) * reference).sum(axis=1).min() > 0.99999


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_cannot_start_leaves_the_work_to_the_processor(home, monkeypatch, run):
    monkeypatch.setattr(encoder, "installed_gpu", lambda: "DmlExecutionProvider")
    result = run("caption", PALACE_PHOTO, "--lat", 40, "--lon", 116)
    assert "without the GPU" in result.stderr and "pavilion" in result.stdout


def test_an_embedding_does_not_depend_on_its_batch(home):
    embed = ImageEncoder(home).embed
    assert (embed(PICTURES * 2)[3] == embed(PICTURES[1:])[0]).all()


def test_the_shipped_graphs_are_those_that_the_script_builds():
    script = runpy.run_path(ROOT / "scripts/build_tower_graphs.py")
    assert script["FloatTower"]().model().SerializeToString() == FLOAT_GRAPH.read_bytes()
    assert script["Int8Tower"]().model().SerializeToString() == INT8_GRAPH.read_bytes()


class Machine:
    """A machine that has never seen the model, with a hub on loopback that sends large files from another path."""

    def __init__(self, folder, server, published):
        self.folder, self.server, self.published = folder, server, published
        self.hub_cache, self.assets = folder / "hub", folder / "assets"
        about = {"X-Repo-Commit": ENCODER_REVISION, "X-Linked-Etag": "1", "X-Linked-Size": FILE_BYTES}
        server.routes[ADDRESS] = 302, "", about | {"Location": f"{server.url}/store"}
        server.routes["/store"] = self.ranged

    def ranged(self, seen):
        if seen.method == "HEAD":
            return 200, "", {"Content-Length": FILE_BYTES, "ETag": "1", "X-Repo-Commit": ENCODER_REVISION}
        first, last = map(int, seen.headers["Range"].removeprefix("bytes=").split("-"))
        with (self.published / WEIGHTS_FILE).open("rb") as stream:
            stream.seek(first)
            return 206, stream.read(last + 1 - first), {}

    def answer_in_turn(self, *replies):
        downloads = in_turn(*replies)
        self.server.routes["/store"] = lambda seen: self.ranged(seen) if seen.method == "HEAD" else downloads(seen)

    def ranges(self):
        return [seen.headers["Range"] for seen in self.server.hits("/store") if seen.method == "GET"]

    def add_whole_model(self):
        snapshot = self.hub_cache / f"models--{ENCODER.replace('/', '--')}" / "snapshots" / ENCODER_REVISION
        snapshot.mkdir(parents=True)
        (snapshot / WEIGHTS_FILE).symlink_to(self.published / WEIGHTS_FILE)
        return snapshot / WEIGHTS_FILE

    def start(self, *, before=(), **variables):
        # An embedding that is already known needs no model.
        for cache in self.folder.glob("home/cache/embeddings-*"):
            cache.unlink()
        hub = {"HF_ENDPOINT": self.server.url, "HF_HUB_CACHE": self.hub_cache, "HF_ASSETS_CACHE": self.assets}
        environment = os.environ | hub | {"HF_HOME": self.folder, "GEOCAP_HOME": self.folder / "home"} | variables
        command = [*before, sys.executable, "-m", "geocap", "caption", PALACE_PHOTO, "--lat", "40", "--lon", "116"]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def caption(self, **options):
        return self.start(**options).communicate()


@pytest.fixture
def machine(tmp_path, server, published):
    yield Machine(tmp_path / "machine", server, published)
    shutil.rmtree(tmp_path / "machine", ignore_errors=True)


def flip_a_byte(path):
    with path.open("r+b") as stream:
        stream.seek(path.stat().st_size // 2)
        byte = stream.read(1)[0]
        stream.seek(-1, os.SEEK_CUR)
        stream.write(bytes([byte ^ 64]))


def test_two_processes_download_the_tower_once_and_nothing_else(machine):
    processes = [machine.start(GEOCAP_HOME=machine.folder / name) for name in "ab"]
    captions, notes = zip(*(process.communicate() for process in processes), strict=True)
    assert "pavilion" in captions[0] and captions[0] == captions[1]
    assert "".join(notes).count("(372 MB), once") == 1
    assert machine.ranges() == [f"bytes={TOWER_START}-{FILE_BYTES - 1}"]


def test_a_killed_download_resumes_and_leaves_nothing_behind(machine, server):
    stalled = threading.Event()

    def cut_short(seen):
        return 206, machine.ranged(seen)[1][:5000], {"Content-Length": TOWER_BYTES}

    def stall(seen):
        stalled.set()
        return server.stall(seen)

    machine.answer_in_turn(cut_short, stall, machine.ranged)
    with machine.start() as process:
        assert stalled.wait(60)
        process.kill()
    (folder,) = machine.assets.glob("geocap/*")
    (folder / ".geocap-0.tmp").write_bytes(b"weights that were half written")
    assert "pavilion" in machine.caption()[0]
    assert machine.ranges()[-1] == f"bytes={TOWER_START + 5000}-{FILE_BYTES - 1}"
    assert {path.suffix for path in folder.iterdir()} - {""} == {".float32", ".safetensors"}


def test_a_download_with_the_wrong_checksum_is_not_used(machine):
    machine.answer_in_turn((206, bytes(TOWER_BYTES), {}))
    caption, notes = machine.caption()
    assert not caption and "does not match its checksum" in notes.splitlines()[-1]
    assert not list(machine.assets.rglob("tower*"))


def test_damage_is_mended(machine):
    caption, _ = machine.caption()
    (prepared,), (downloaded,) = machine.assets.rglob("*.safetensors"), machine.assets.rglob("*.float32")
    intact = prepared.read_bytes()
    flip_a_byte(prepared)
    assert machine.caption()[0] == caption and prepared.read_bytes() == intact
    assert len(machine.ranges()) == 1

    prepared.write_bytes(intact[:100])
    flip_a_byte(downloaded)
    assert machine.caption()[0] == caption and prepared.read_bytes() == intact
    assert len(machine.ranges()) == 2


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")
def test_the_whole_model_in_the_hubs_cache_spares_the_download_even_in_2_gb(machine, server):
    machine.add_whole_model()
    assert "pavilion" in machine.caption(before=["prlimit", f"--as={2 * 10**9}"])[0]
    assert not server.requests


def test_the_home_folder_stands_in_for_a_cache_that_cannot_be_written(machine):
    machine.add_whole_model()
    machine.assets.write_text("not a folder")
    assert "pavilion" in machine.caption()[0]
    assert list(machine.folder.glob("home/cache/*/*.safetensors"))


@pytest.mark.parametrize("offline", ["0", "1"])
def test_a_model_that_cannot_be_downloaded(machine, server, offline):
    server.routes.clear()
    notice, error = machine.caption(HF_HUB_OFFLINE=offline)[1].splitlines()
    assert f"{TOWER_BYTES / 1e6:.0f} MB" in notice
    assert "cannot download" in error and "only the place" in error
    assert bool(server.requests) == (offline == "0")


def test_the_runtime_is_imported_with_its_telemetry_off(tmp_path):
    # A stand-in, so that a failure here reports nothing to anyone.
    (tmp_path / "onnxruntime.py").write_text("import os; print(os.environ.get('ORT_DISABLE_TELEMETRY'))")
    program = "import os, geocap.captioner.subject.tower.runtime; print(os.environ.get('ORT_DISABLE_TELEMETRY'))"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    result = subprocess.run([sys.executable, "-c", program], env=environment, cwd=tmp_path, capture_output=True)
    assert result.stdout.split() == [b"1", b"None"]
