import os

import pytest
from helpers import write_photo


def captioned(run, folder, *options):
    result = run("caption", folder, "--place-only", *options)
    return [os.path.relpath(line.split("\t")[0], folder) for line in result.stdout.splitlines()], result.stderr


def test_what_cannot_be_captioned_is_counted_and_the_rest_are_done(tmp_path, run):
    trip = tmp_path / "trip"
    for name in ("a.jpg", "day/b.jpg", ".thumbs/c.jpg", "../elsewhere/d.jpg"):
        write_photo(trip / name, 48.85, 2.35)
    (trip / "linked").symlink_to(tmp_path / "elsewhere")
    (trip / "linked.jpg").symlink_to(trip / "a.jpg")
    (trip / "broken.jpg").symlink_to(trip / "gone.jpg")
    (trip / "circle.jpg").symlink_to(trip / "circle.jpg")
    os.mkfifo(trip / "pipe.jpg")
    for number in range(5):
        (trip / f"{number}.docx").touch()
    done, notes = captioned(run, trip)
    assert done == ["a.jpg", "linked.jpg", "day/b.jpg"]
    assert "5 files of another format (0.docx, 1.docx, 2.docx, …)" in notes
    assert "3 files with no content to read" in notes and "1 folder behind a link" in notes
    assert "1 folder hidden" in notes


def test_an_unreadable_subfolder_is_counted(tmp_path, run, monkeypatch):
    for name in ("a.jpg", "locked/b.jpg"):
        write_photo(tmp_path / "trip" / name, 48.85, 2.35)
    scandir = os.scandir

    # Permissions do not bind the superuser, as whom tests may run.
    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    done, notes = captioned(run, tmp_path / "trip")
    assert done == ["a.jpg"] and "1 folder that cannot be read: Permission denied" in notes


@pytest.mark.parametrize("name", ["@eaDir", "#recycle", "#snapshot", "@Recycle", "$RECYCLE.BIN"])
def test_a_storage_devices_own_folders_get_no_sidecars(tmp_path, run, name):
    for photo in ("a.jpg", f"{name}/b.jpg"):
        write_photo(tmp_path / "share" / photo, 48.85, 2.35)
    captioned(run, tmp_path / "share", "--write", "xmp")
    assert [path.name for path in tmp_path.rglob("*.xmp")] == ["a.jpg.xmp"]
    assert "another format" not in captioned(run, tmp_path / "share")[1]


def test_a_name_with_no_room_for_a_sidecars_suffix(tmp_path, run):
    names = ["a.jpg", "b" * 248 + ".jpg", "c.jpg"]
    for name in names:
        write_photo(tmp_path / "trip" / name, 48.85, 2.35)
    assert captioned(run, tmp_path / "trip")[0] == names
