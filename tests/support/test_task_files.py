import pytest
from helpers import write_lines

from geocap import read_tasks

TEXT = "Foo Castle is a castle in Wales."


@pytest.mark.parametrize(
    "mistake",
    [{"docuemnts": []}, {"document": TEXT}, {"Docs": "a.txt"}, {"text": TEXT}, {"evidence": [{"text": TEXT}]}],
)
def test_misnamed_documents_are_an_error_and_not_a_search(tmp_path, rows, no_sockets, mistake):
    tasks = [{"name": "Foo Castle"} | mistake, {"name": "Foo Castle", "documents": [TEXT]} | mistake]
    wrong, right = rows("summarize", "--from", write_lines(tmp_path / "t.jsonl", tasks), status=1)
    assert f'"{min(mistake).lower()}" but no "documents"' in wrong["error"] and right["summary"] == TEXT


def test_a_task_may_have_fields_of_its_own_and_spell_out_its_position(tmp_path):
    row = {"name": "Foo", "Latitude": 1, "lng": 2, "comments": TEXT, "country": "UK", "tags": ["old ruins"]}
    (task,) = read_tasks(write_lines(tmp_path / "t.jsonl", [row]))
    assert (task.error, task.position.lat, task.position.lon) == (None, 1, 2)
