import ast
import graphlib
import re
import subprocess
import sys

from helpers import EXAMPLE_PAGES, ROOT

LAYERS = (
    "support text toponyms photos corpora object_types retrieval captioner summarizer describer evaluation cli".split()
)
HEAVY = {"torch", "transformers", "sklearn", "scipy", "nltk", "spacy", "httpx", "trafilatura"}


def test_packages_import_only_from_below():
    for path in (ROOT / "src/geocap").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "src/geocap").parts[0]
        allowed = set(LAYERS[: LAYERS.index(own) + 1]) - ({"captioner"} if own == "summarizer" else set())
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("geocap"):
                assert node.module.partition(".")[2].partition(".")[0] in allowed, f"{path} imports {node.module}"


def modules():
    for path in (ROOT / "src/geocap").glob("*/**/*.py"):
        name = ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
        yield name, ast.parse(path.read_text())


def test_no_import_circle_even_inside_functions():
    trees = dict(modules())
    needs = {
        name: {
            whole if (whole := f"{node.module}.{alias.name}") in trees else node.module
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for name, tree in trees.items()
    }
    assert set(graphlib.TopologicalSorter(needs).static_order()) >= set(trees)


def test_only_the_command_line_names_its_flags():
    for name, tree in modules():
        texts = [
            node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        assert name.startswith("geocap.cli") or not [text for text in texts if re.search(r"\s--[a-z]{2}", text)], name


def test_a_public_class_name_has_one_meaning():
    names = [node.name for _, tree in modules() for node in tree.body if isinstance(node, ast.ClassDef)]
    assert {name for name in names if names.count(name) > 1 and not name.startswith("_")} == set()


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "geocap", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_quick_jobs_import_nothing_heavy():
    assert not imported_by("--help") & (HEAVY | {"numpy", "shapely", "PIL"})
    assert not imported_by("caption", "--lat", "48", "--lon", "2") & HEAVY
    assert not imported_by("summarize", "Summer Palace", "--docs", EXAMPLE_PAGES / "history.txt") & HEAVY
