"""One interface over the two kinds of model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from geocap.captioner.candidates import Candidates, subject_group
from geocap.captioner.decoding import choose_claims
from geocap.captioner.free_text import write_free_text
from geocap.captioner.model_store import load_model
from geocap.captioner.ranker import Context
from geocap.captioner.subjects import Subject
from geocap.captioner.wording import Claim, sentence_case, write_caption
from geocap.photos.pictures import read_picture
from geocap.support.errors import InputError
from geocap.toponyms.relations import Viewpoint

if TYPE_CHECKING:
    from geocap.captioner.cnn import RegionEncoder


NO_PICTURE = "this model captions pictures; give a photo, or leave out --model"


class Brief(NamedTuple):
    """All that is known about one photo."""

    view: Viewpoint
    context: Context
    subject: Subject | None = None
    file: Path | None = None
    lang: str = "en"


class Written(NamedTuple):
    text: str
    claims: list[Claim]


def _text(brief: Brief, claims: list[Claim]) -> str:
    if claims:
        return write_caption(brief.subject, claims, brief.lang)
    where = "on the open sea" if brief.view.locality.open_sea else "far from any mapped place"
    return sentence_case(f"{brief.subject.phrase}, {where}" if brief.subject else where)


class Writer:
    def __init__(self, folder: Path, *, constrained: bool = True, house_names: bool = False) -> None:
        self._house_names = house_names
        self._network, self._constrained = load_model(folder), constrained
        self.writes_its_own_subject = self._network.config.preset == "paper"
        self.needs_picture = self._network.config.encoder is not None

    def write(self, briefs: Sequence[Brief]) -> list[Written]:
        if self.writes_its_own_subject or not briefs:
            return list(map(self._free_text, briefs))
        batch = [Candidates(brief.view, brief.context, self._house_names) for brief in briefs]
        groups = [subject_group(brief.subject) for brief in briefs]
        chosen = choose_claims(self._network, batch, groups, constrained=self._constrained)
        return [Written(_text(b, claims), claims) for b, claims in zip(briefs, chosen, strict=True)]

    @cached_property
    def _encoder(self) -> "RegionEncoder":
        from geocap.captioner.cnn import RegionEncoder

        return RegionEncoder(self._network.config.encoder or "")

    def _free_text(self, brief: Brief) -> Written:
        regions = None
        if self.needs_picture:
            from geocap.captioner.cnn import PICTURE_SIZE

            if brief.file is None:
                raise InputError(NO_PICTURE)
            regions = self._encoder.encode([read_picture(brief.file, PICTURE_SIZE)])[0]
        return Written(
            *write_free_text(self._network, brief.view, brief.context, regions, constrained=self._constrained)
        )
