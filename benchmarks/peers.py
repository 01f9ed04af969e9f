"""The peers' side of each benchmark. Run as a script, it does one job in a fresh process."""

import gzip
import json
import re
import sys
import time
from pathlib import Path


class _Tokenizer:
    """sumy's own needs NLTK data that cannot be installed from PyPI. This one is quicker, which favours sumy."""

    language = "english"

    def to_sentences(self, paragraph):
        return re.split(r"(?<=[.!?])\s+", paragraph)

    def to_words(self, sentence):
        return re.findall(r"[^\W\d_]+", sentence)


def lexrank(texts, words=200):
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string("\n\n".join(texts).replace("\n", "\n\n"), _Tokenizer()).document

    def best_first_to_the_limit(ranked):
        total = 0
        for count, info in enumerate(ranked, 1):
            if (total := total + len(str(info.sentence).split())) >= words:
                return ranked[:count]
        return ranked

    return " ".join(map(str, summarizer(document, best_first_to_the_limit)))


def bare_osmium(path):
    import contextlib

    import osmium
    import shapely

    named, factory = osmium.filter.KeyFilter("name"), osmium.geom.WKBFactory()
    for item in osmium.FileProcessor(path).with_locations().with_areas(named).with_filter(named):
        with contextlib.suppress(RuntimeError, osmium.InvalidLocationError):
            if item.is_node():
                shapely.Point(item.lon, item.lat)
            elif item.is_way():
                shapely.from_wkb(factory.create_linestring(item))
            elif item.is_area():
                shapely.from_wkb(factory.create_multipolygon(item))


def lexrank_folder(folder):
    return lexrank([path.read_text() for path in sorted(Path(folder).iterdir())])


def lexrank_tasks(path):
    with gzip.open(path) as lines:
        return [lexrank([document["text"] for document in task["documents"]]) for task in map(json.loads, lines)]


def geocode():
    import reverse_geocoder

    return reverse_geocoder.search((43.7301, 7.4227), mode=1)


def smolvlm(folder, count):
    """Seconds to load, and for each caption. Without tiling, which is its quickest setting."""
    started = time.perf_counter()
    import torch
    from PIL import Image
    from transformers import AutoModelForImageTextToText, AutoProcessor

    name = "HuggingFaceTB/SmolVLM-256M-Instruct"
    processor = AutoProcessor.from_pretrained(name, do_image_splitting=False, size={"longest_edge": 512})
    model = AutoModelForImageTextToText.from_pretrained(name, dtype=_precision(torch))
    question = [{"type": "image"}, {"type": "text", "text": "Describe this photo in one short sentence."}]
    prompt = processor.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True)
    loaded = time.perf_counter()
    for path in sorted(Path(folder).iterdir())[: int(count)]:
        picture = Image.open(path)
        picture.draft("RGB", (512, 512))
        model.generate(**processor(text=prompt, images=[picture], return_tensors="pt"), max_new_tokens=30)
    return [loaded - started, (time.perf_counter() - loaded) / int(count)]


def bare_encoder(folder):
    """transformers' image tower over the same files, with nothing else."""
    import numpy as np
    import torch
    from PIL import Image
    from transformers import SiglipVisionModel

    from geocap.captioner.subject.tower.layout import ENCODER, ENCODER_REVISION

    tower = SiglipVisionModel.from_pretrained(ENCODER, revision=ENCODER_REVISION, dtype=_precision(torch))
    paths = sorted(Path(folder).iterdir())
    for start in range(0, len(paths), 8):
        pictures = list(map(Image.open, paths[start : start + 8]))
        for picture in pictures:
            picture.draft("RGB", (224, 224))
        pixels = torch.from_numpy(np.stack([picture.resize((224, 224)) for picture in pictures]))
        with torch.inference_mode():
            tower(pixel_values=(pixels.permute(0, 3, 1, 2) / 127.5 - 1).to(tower.dtype))


def _precision(torch):
    """The quickest that torch has for this processor."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
