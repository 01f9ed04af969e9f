import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from helpers import PALACE_PHOTO, at, snapshot, write_photo, write_raw
from PIL import Image

import geocap
from geocap.photos.presets import PRESETS
from geocap.photos.xmp import Xmp

CAPTION = geocap.Caption(
    caption="A <script> & pagoda in Güell Park, Łódź",
    subject="a pagoda",
    address=geocap.Address("Güell Park", "Łódź", "=SUM(A1)", "Poland", "PL"),
    keywords=("pagoda", "building", "Güell Park", "Łódź", "=SUM(A1)", "Poland"),
)
THEIRS = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<!-- a comment -->
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:odd="urn:odd/" xmp:Rating="4"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
 photoshop:City="Ourtown">
 <odd:history><rdf:Seq><rdf:li odd:step="crop"/></rdf:Seq></odd:history>
 <dc:description><rdf:Alt><rdf:li xml:lang="x-default">Our picnic</rdf:li>
  <rdf:li xml:lang="fr">Notre pique-nique</rdf:li></rdf:Alt></dc:description>
 <dc:subject><rdf:Bag><rdf:li>Ann</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


@pytest.fixture
def photo(tmp_path, town):
    return write_photo(tmp_path / "photos" / "a.jpg", *at(60, 300))


@pytest.fixture
def sidecar(photo):
    return photo.with_name("a.jpg.xmp")


@pytest.fixture
def write(run, photo):
    return lambda *more, preset="xmp", status=0: run(
        "caption", photo.parent, "--place-only", "--write", preset, *more, status=status
    )


def save(photo, preset):
    (result,) = geocap.save_captions([geocap.Caption(**vars(CAPTION) | {"file": str(photo)})], preset)
    assert result.error is None
    return result.written


def fields(path):
    return Xmp(path.read_bytes()).fields()


def edit(path, **changes):
    packet = Xmp(path.read_bytes())
    packet.update(changes)
    path.write_bytes(packet.to_bytes())


@pytest.mark.parametrize(
    ("preset", "suffix"), [(p, ".jpg") for p in PRESETS] + [("embed", s) for s in (".png", ".tif", ".webp")]
)
def test_exiftool_reads_back_every_field_and_undo_removes_them(tmp_path, exiftool, run, preset, suffix):
    photo = write_photo(tmp_path / "photos" / f"-100% a{suffix}", 1, 2)
    original, pixels = snapshot(photo.parent), Image.open(photo).tobytes()
    target = save(photo, preset).target
    assert (target == str(photo)) == (preset in ("embed", "lightroom")) == (photo.read_bytes() != original[photo.name])
    (tags,) = json.loads(exiftool("-j", "-XMP:all", target))
    assert tags["Description"] == tags["AltTextAccessibility"] == CAPTION.caption
    assert [tags[t] for t in ("Location", "City", "State", "Country", "CountryCode")] == [
        *vars(CAPTION.address).values()
    ]
    assert set(tags["Subject"]) == set(CAPTION.keywords)
    assert tags["HierarchicalSubject"] == ["building|pagoda", "Poland|=SUM(A1)|Łódź|Güell Park"]
    assert tags["TagsList"] == [keyword.replace("|", "/") for keyword in tags["HierarchicalSubject"]]
    assert ("ImageDescription" in tags) == (preset == "immich")
    written = snapshot(photo.parent)
    assert not save(photo, preset).changes and snapshot(photo.parent) == written
    run("undo", photo.parent)
    assert snapshot(photo.parent).keys() == original.keys() and Image.open(photo).tobytes() == pixels
    assert not json.loads(exiftool("-j", "-XMP:all", photo))[0].keys() - {"SourceFile", "XMPToolkit"}


def test_darktable_carries_the_fields_into_an_export(tmp_path, exiftool):
    if not shutil.which("darktable-cli"):
        pytest.skip("install darktable")
    photo = write_photo(tmp_path / "a.jpg", 1, 2, PALACE_PHOTO)
    exiftool("-overwrite_original", "-IPTC:Keywords=Ann", photo)
    command = ["darktable-cli", photo, save(photo, "darktable").target, tmp_path / "out.jpg", "--core"]
    command += ["--configdir", tmp_path / "config", "--cachedir", tmp_path / "cache", "--disable-opencl"]
    subprocess.run(command, check=True, capture_output=True)
    (tags,) = json.loads(exiftool("-j", "-XMP:all", tmp_path / "out.jpg"))
    assert (tags["Description"], tags["City"], tags["Location"]) == (CAPTION.caption, "Łódź", "Güell Park")
    assert {"Ann", "pagoda", "Güell Park"} <= set(tags["Subject"])


def test_nothing_is_written_without_write_or_in_a_dry_run(photo, run, write):
    before = snapshot(photo.parent)
    run("caption", photo, "--place-only")
    assert "city: Testham" in write("--dry-run").stdout
    assert snapshot(photo.parent) == before


def test_a_place_only_caption_is_never_alt_text(sidecar, write):
    assert "1 captioned; 1 written" in write().stderr
    assert "caption" in fields(sidecar) and "alt_text" not in fields(sidecar)


@pytest.mark.parametrize("options", [(), ("--overwrite",)])
def test_their_sidecar_is_merged_and_comes_back_whole(photo, sidecar, write, run, options):
    sidecar.write_text(THEIRS)
    write(*options)
    merged, text = fields(sidecar), sidecar.read_text()
    assert (merged["caption"] == "Our picnic") == (merged["city"] == "Ourtown") == (not options)
    assert all("Ann" in merged[name] for name in ("keywords", "lightroom_keywords", "digikam_keywords"))
    assert all(kept in text for kept in ('Rating="4"', 'step="crop"', "a comment", "Notre pique-nique", "xpacket"))
    write()
    assert sidecar.read_text() == text
    run("undo", photo)
    assert fields(sidecar) == Xmp(THEIRS.encode()).fields() and "Notre pique-nique" in sidecar.read_text()


@pytest.mark.parametrize("tag", ["EXIF:ImageDescription", "IPTC:Caption-Abstract", "XMP-dc:Description"])
@pytest.mark.parametrize("preset", ["immich", "embed"])
def test_an_embedded_caption_is_not_hidden(photo, exiftool, write, tag, preset):
    exiftool("-overwrite_original", f"-{tag}=Our picnic", "-IPTC:Keywords=Ann", photo)
    write(preset=preset)
    report = exiftool("-a", "-s3", "-Description", "-ImageDescription", "-Caption-Abstract", photo.parent).decode()
    assert "Our picnic" in report and "Güell" not in report
    assert b"Ann" in exiftool("-TagsList", photo.parent)


def test_a_cameras_own_description_is_nobodys_text(photo, sidecar, exiftool, write):
    exiftool("-overwrite_original", "-EXIF:ImageDescription=OLYMPUS DIGITAL CAMERA   ", photo)
    write(preset="immich")
    assert "Güell" in fields(sidecar)["tiff_caption"]


def test_a_new_sidecar_does_not_hide_the_short_named_one(photo, sidecar, write, run):
    photo.with_suffix(".xmp").write_text(THEIRS)
    before = snapshot(photo.parent)
    write()
    assert 'Rating="4"' in sidecar.read_text() and fields(sidecar)["caption"] == "Our picnic"
    run("undo", photo)
    assert snapshot(photo.parent) == before


def test_geocap_revises_its_own_text_but_not_the_users_edits(photo, sidecar, write, run):
    write()
    edit(sidecar, caption="My words", state=None, keywords=["Ann", "Testham"])
    write("--lat", 48.8584, "--lon", 2.2945)
    now = fields(sidecar)
    assert (now["caption"], now["city"], now.get("state")) == ("My words", "Paris", None)
    assert "Testham" not in now["keywords"] and {"Ann", "Paris"} <= set(now["keywords"])
    run("undo", photo)
    assert fields(sidecar) == {"caption": "My words", "keywords": ["Ann"]}


@pytest.mark.parametrize("content", [THEIRS[:300], "", '<!DOCTYPE x [<!ENTITY a "b">]><x/>', "<a>" * 9999, "<notes/>"])
def test_a_malformed_sidecar_is_reported_and_untouched(photo, sidecar, write, content):
    sidecar.write_text(content)
    write_photo(photo.with_name("b.jpg"), *at(0, 0))
    assert "a.jpg.xmp is malformed" in write(status=1).stderr
    assert sidecar.read_text() == content and photo.with_name("b.jpg.xmp").exists()


def test_raw_files(tmp_path, town, exiftool, rows):
    (tmp_path / "raw").mkdir()
    raw = write_raw(tmp_path / "raw" / "a.ARW", *at(60, 300))
    before = raw.read_bytes()
    (row,) = rows("caption", raw.parent, "--write", "lightroom")
    assert row["subject"] and "Güell Park" in fields(raw.with_suffix(".xmp"))["caption"] and raw.read_bytes() == before
    assert geocap.photos.pictures.read_picture(raw, 224).size == (48, 64)
    raw.with_suffix(".mov").touch()
    assert "would share a.xmp" in rows("caption", raw, "--place-only", "--write", "lightroom", status=1)[0]["error"]


def command(photo, preset="xmp", prelude=""):
    code = f"{prelude}\nfrom geocap.cli import main; main()"
    return [sys.executable, "-c", code, "caption", str(photo.parent), "--place-only", "--write", preset]


@pytest.mark.parametrize("preset", ["xmp", "embed"])
def test_a_kill_in_mid_write_loses_nothing(photo, sidecar, exiftool, write, preset):
    sidecar.write_text(THEIRS)
    before = snapshot(photo.parent)
    prelude = "import os; os.fsync = lambda _: os.killpg(0, 9)"
    killed = subprocess.run(command(photo, preset, prelude), start_new_session=True)
    assert killed.returncode == -signal.SIGKILL and before.items() < snapshot(photo.parent).items()
    write(preset=preset)
    assert snapshot(photo.parent).keys() == before.keys()


@pytest.mark.parametrize("preset", ["xmp", "embed"])
def test_a_full_disk_loses_nothing(photo, sidecar, exiftool, preset):
    sidecar.write_text(THEIRS)
    before = snapshot(photo.parent)

    def allow_1_kb():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    result = subprocess.run(command(photo, preset), preexec_fn=allow_1_kb, capture_output=True, text=True)
    assert result.returncode == 1 and "a.jpg" in result.stderr and "Traceback" not in result.stderr
    assert snapshot(photo.parent) == before


def test_a_read_only_folder_loses_nothing():
    with tempfile.TemporaryDirectory() as name:
        photo = write_photo(Path(name) / "a.jpg", 1, 2)
        save(photo, "xmp")
        before, is_root = snapshot(photo.parent), os.geteuid() == 0
        photo.parent.chmod(0o555)
        # Permissions do not bind root, so it takes another user's identity, and lock file, for this call.
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LOGNAME", "nobody" if is_root else os.environ.get("LOGNAME", "user"))
            os.seteuid(65534 if is_root else os.geteuid())
            try:
                (result,) = geocap.save_captions([geocap.Caption(file=str(photo), caption="New")], "xmp")
            finally:
                os.seteuid(os.getuid())
                photo.parent.chmod(0o755)
        assert f"cannot write in {photo.parent.resolve()} (Permission denied)" in result.error
        assert snapshot(photo.parent) == before


def test_two_runs_at_once_end_as_one_would(photo, write):
    for i in range(60):
        write_photo(photo.with_name(f"{i}.jpg"), *at(i, 0)).with_name(f"{i}.jpg.xmp").write_text(THEIRS)
    runs = [subprocess.Popen(command(photo), stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in runs] == [0, 0]
    assert "61 unchanged" in write().stderr
    assert all('step="crop"' in path.read_text() for path in photo.parent.glob("[0-9]*.xmp"))


def test_embedding_keeps_a_real_cameras_image_data_and_maker_notes(data, tmp_path, exiftool):
    for original in (data / "photos/camera").iterdir():
        photo = Path(shutil.copyfile(original, tmp_path / original.name))
        notes = ("-a", "-u", "-s", "-MakerNotes:all", "--PreviewImageStart", "-GPS:all", photo)
        before = exiftool(*notes), geocap.photos.pictures.read_picture(photo, 64).tobytes()
        assert save(photo, "embed").changes and not save(photo, "embed").changes
        assert (exiftool(*notes), geocap.photos.pictures.read_picture(photo, 64).tobytes()) == before
