"""A changed photo takes the old one's place only if all is well, and ExifTool is kept in hand."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import PALACE_PHOTO, snapshot, write_photo, write_raw
from photo_helpers import CAPTION, command, packet, save, saved, set_tags, tags
from PIL import Image

import geocap
from geocap.photos import exiftool as exiftool_module

pytestmark = pytest.mark.usefixtures("exiftool")

# Passes each command to the real ExifTool, and misbehaves around those that write.
FAULTY = """
import subprocess, sys
real = subprocess.Popen([REAL, *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
lines = []
for line in sys.stdin.buffer:
    lines.append(line)
    if line.startswith(b"-execute"):
        writes, file = b"-overwrite_original\\n" in lines, lines[-2].strip()
        if writes:
            {before}
        real.stdin.write(b"".join(lines)), real.stdin.flush()
        reply, lines = [], []
        while not (reply and b"{{ready" in reply[-1]):
            reply.append(real.stdout.readline())
        if writes:
            {after}
        sys.stdout.buffer.write(b"".join(reply)), sys.stdout.flush()
"""
FLIP_A_PIXEL = "d = bytearray(open(file, 'rb').read()); d[-99] ^= 1; open(file, 'wb').write(d)"
STALLED = "import subprocess; subprocess.run(['sleep', '600'])"


@pytest.mark.parametrize(
    ("suffix", "before", "after", "cause"),
    [
        (".jpg", "lines.insert(0, b'-Artist=\\n')", "pass", "also have changed IFD0:Artist"),
        (".jpg", "lines = [line for line in lines if b'City' not in line]", "pass", "did not write XMP-photoshop:City"),
        (".jpg", "pass", FLIP_A_PIXEL, "changed the picture"),
        (".tif", "pass", FLIP_A_PIXEL, "changed the picture"),
    ],
)
def test_a_write_that_changes_anything_else_is_abandoned(tmp_path, replace_exiftool, suffix, before, after, cause):
    photo = write_photo(tmp_path / "photos" / f"a{suffix}", 1, 2, PALACE_PHOTO)
    set_tags(photo, "-Artist=Ann")
    original = snapshot(photo.parent)
    replace_exiftool(FAULTY.format(before=before, after=after))
    assert cause in saved(photo, "embed").error and snapshot(photo.parent) == original


def test_two_different_captions_in_one_field_are_not_both_replaced(tmp_path):
    def segment(text):
        content = b"http://ns.adobe.com/xap/1.0/\0" + packet(f'dc:description="{text}"').encode()
        return b"\xff\xe1" + (len(content) + 2).to_bytes(2) + content

    plain = (photo := write_photo(tmp_path / "a.jpg", 1, 2)).read_bytes()
    photo.write_bytes(content := plain[:2] + segment("One") + segment("Two") + plain[2:])
    assert "several different values" in saved(photo, "embed", overwrite=True).error and photo.read_bytes() == content


def test_a_motion_photos_video_stays(tmp_path):
    photo, video = write_photo(tmp_path / "a.jpg", 1, 2), b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 9
    photo.write_bytes(photo.read_bytes() + video)
    save(photo, "embed")
    assert photo.read_bytes().endswith(video)


@pytest.mark.parametrize("name", ["a.avif", "png.jpg", "a.ARW"])
def test_other_formats_and_wrong_suffixes(tmp_path, name):
    photo = tmp_path / name
    if name == "a.ARW":
        write_raw(photo, 1, 2)
    else:
        Image.new("RGB", (64, 48), "teal").save(photo, "AVIF" if name == "a.avif" else "PNG")
    save(photo, "embed")
    assert tags(photo)["XMP-dc:Description"] == CAPTION.caption
    assert next(geocap.undo([photo])).edits and b"geocap" not in photo.read_bytes()


@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("preset", ["xmp", "embed"])
def test_a_file_keeps_its_owner_attributes_and_links(tmp_path, preset, is_linked):
    photo = target = write_photo(tmp_path / "photos/a.jpg", 1, 2)
    if preset == "xmp":
        (target := photo.with_name("a.jpg.xmp")).write_text(packet())
    if is_linked:
        (tmp_path / "link").hardlink_to(target)
    try:
        os.setxattr(target, "user.tags", b"holiday")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    target.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(target, 1234, 5678)

    def identity():
        status = target.stat()
        return status.st_uid, status.st_gid, status.st_mode, status.st_nlink, os.getxattr(target, "user.tags")

    before, names = identity(), snapshot(photo.parent).keys()
    for step in (lambda: save(photo, preset), lambda: list(geocap.undo([photo]))):
        content = target.read_bytes()
        step()
        assert identity() == before and target.read_bytes() != content and snapshot(photo.parent).keys() == names
        assert not is_linked or (tmp_path / "link").read_bytes() == target.read_bytes()
    assert b"geocap" not in target.read_bytes() and tags(target)


def test_a_symbolic_link_stays_one(tmp_path):
    photo = write_photo(tmp_path / "store/a.jpg", 1, 2)
    (tmp_path / "a.jpg").symlink_to(photo)
    save(tmp_path / "a.jpg", "embed")
    assert (tmp_path / "a.jpg").is_symlink() and tags(photo)["XMP-dc:Description"] == CAPTION.caption


KILL_IN_COPY = """
import os
from geocap.photos.writer import replacement
copy = replacement._copy_from
replacement._copy_from = lambda offset, *files: copy(offset, *files) if offset and {begun} else os._exit(9)
"""


@pytest.mark.parametrize("begun", [False, True])
def test_a_kill_while_a_linked_photo_is_copied_leaves_a_whole_one(photo, tmp_path, write, begun):
    (tmp_path / "link").hardlink_to(photo)
    assert subprocess.run(command(photo, "embed", KILL_IN_COPY.format(begun=begun))).returncode == 9
    spare = photo.with_name("a.jpg.geocap-whole")
    assert "Güell" in tags(spare)["XMP-dc:Description"]
    if begun:
        assert "copy a.jpg.geocap-whole over it" in write(preset="embed", status=1).stderr
        photo.write_bytes(spare.read_bytes())
    write(preset="embed")
    assert not spare.exists() and "Güell" in tags(tmp_path / "link")["XMP-dc:Description"]


def test_a_disk_that_fills_while_a_linked_photo_grows_loses_nothing(photo, tmp_path):
    (tmp_path / "link").hardlink_to(photo)
    before = snapshot(photo.parent)
    limit = f"resource.setrlimit({resource.RLIMIT_FSIZE}, ({photo.stat().st_size + 9},) * 2)"
    prelude = f"import os, resource; os.fsync = lambda _: {limit}"
    result = subprocess.run(command(photo, "embed", prelude), capture_output=True, text=True)
    assert "File too large" in result.stderr and snapshot(photo.parent) == before


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_exiftool_ends_with_a_parent_that_is_killed(photo):
    announce = "print(exiftool.exiftool()._running._program.pid, flush=True)"
    prelude = f"import os, time; from geocap.photos import exiftool; os.fsync = lambda _: ({announce}, time.sleep(600))"
    with subprocess.Popen(command(photo, "embed", prelude), stdout=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        was_running = is_running(child)
        parent.kill()
    for _ in range(500):
        if not is_running(child):
            break
        time.sleep(0.02)
    else:
        os.kill(child, signal.SIGKILL)
        pytest.fail("ExifTool outlived its parent")
    assert was_running


def test_a_stalled_exiftool_times_out_and_the_next_photo_gets_a_new_one(tmp_path, replace_exiftool, monkeypatch):
    photo = write_photo(tmp_path / "a.jpg", 1, 2)
    replace_exiftool(STALLED)
    with monkeypatch.context() as patch:
        patch.setattr(exiftool_module, "TIMEOUT_S", 0.5)
        assert "ExifTool gave no answer" in saved(photo, "embed").error
    (tmp_path / "bin/exiftool").unlink()
    assert save(photo, "embed").changes
