import random
import shutil

import pytest
from helpers import at
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from geocap.captioner.datasets.usage import Usage
from geocap.evaluation import caption_metrics
from geocap.evaluation.spatial import score_expressions


def test_metrics_agree_with_pycocoevalcap():
    generator = random.Random(10)
    own, wanted = ([generator.choices("abcdefgh", k=generator.randrange(1, 14)) for _ in range(150)] for _ in range(2))
    theirs = [{i: [" ".join(tokens)] for i, tokens in enumerate(texts)} for texts in (wanted, own)]
    assert caption_metrics.bleu(own, wanted) == pytest.approx(Bleu().compute_score(*theirs, verbose=0)[0])
    assert list(map(caption_metrics.rouge_l, own, wanted)) == pytest.approx(Rouge().compute_score(*theirs)[1])
    assert caption_metrics.cider(own, wanted) == pytest.approx(Cider().compute_score(*theirs)[1])


@pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")
def test_meteor():
    _, (same, other) = caption_metrics.meteor([["a", "church"], ["red", "fox"]], [["a", "church"]] * 2)
    assert (same, other) == (1, 0)


def test_wasserstein_and_jensen_shannon():
    human, own, chance = (
        Usage({"along": d}, {}, {"along": t}) for d, t in [([0, 1], ["road"]), ([1, 1], ["road"]), ([2], ["town"])]
    )
    scores = [(s.parameter, s.value, s.random) for s in score_expressions("s", own, chance, human)]
    assert scores == [("distances_km", 0.5, 1.5), ("types", 0, 1)]


def test_name_hit_and_the_share_of_true_references(town, tmp_path, rows):
    written = [(at(60, 300), "Spring in Guell Park"), (at(0, 3000), "Empty moor")]
    (tmp_path / "c.csv").write_text("lat,lon,caption\n" + "".join(f"{y},{x},{text}\n" for (y, x), text in written))
    report = rows("evaluate", "captions", tmp_path / "c.csv", "--baseline", "nearest-town", "--baseline", "rules")
    scores = {(row["system"], row["metric"]): row["value"] for row in report if row["kind"] == "score"}
    assert [scores[name, "name hit"] for name in ("shipped", "rules", "nearest-town")] == [0.5, 0.5, 0]
    assert [scores[name, "true references"] for name in ("shipped", "rules", "nearest-town")] == [1, 1, 0.5]
