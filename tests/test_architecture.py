import ast
import subprocess
import sys

from helpers import EXAMPLE_PAGES, ROOT

LAYERS = "support toponyms photos corpora object_types captioner summarizer describer evaluation cli".split()
HEAVY = {"torch", "transformers", "sklearn", "scipy", "nltk", "spacy", "httpx", "trafilatura"}


def test_packages_import_only_from_below():
    for path in (ROOT / "src/geocap").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "src/geocap").parts[0]
        allowed = set(LAYERS[: LAYERS.index(own) + 1]) - ({"captioner"} if own == "summarizer" else set())
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("geocap"):
                assert node.module.partition(".")[2].partition(".")[0] in allowed, f"{path} imports {node.module}"


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "geocap", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_quick_jobs_import_nothing_heavy():
    assert not imported_by("--help") & (HEAVY | {"numpy", "shapely", "PIL"})
    assert not imported_by("caption", "--lat", "48", "--lon", "2") & HEAVY
    assert not imported_by("summarize", "Summer Palace", "--docs", EXAMPLE_PAGES / "history.txt") & HEAVY
