"""A small SVG map from the place index: the camera, its heading, and the places that the caption names."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import shapely

from geocap.captioner.realization import Claim
from geocap.toponyms.geometry import metres_per_unit
from geocap.toponyms.place import Place
from geocap.toponyms.relations import Viewpoint

_HALF_WIDTH, _HALF_HEIGHT = 150, 110
# Shapes are drawn a little beyond the frame, so that their outlines do not show along it.
_BLEED = 3
_CORNER_TO_REACH = math.hypot(_HALF_WIDTH + _BLEED, _HALF_HEIGHT + _BLEED) / _HALF_HEIGHT
_MOST_FEATURES = 70
_MIN_REACH_M = 180
_LONGEST_LABEL = 32
_LINE_HEIGHT = 13


class _Canvas:
    def __init__(self, view: Viewpoint, reach_m: float) -> None:
        self._surroundings = view.surroundings
        self._pixels_per_unit = _HALF_HEIGHT / reach_m * metres_per_unit(view.position.lat)

    def clipped(self, place: Place) -> shapely.Geometry:
        camera, flip = self._surroundings.camera_beside(place), (self._pixels_per_unit, -self._pixels_per_unit)
        drawn = shapely.transform(place.shape, lambda points: (points - camera) * flip)
        right, bottom = _HALF_WIDTH + _BLEED, _HALF_HEIGHT + _BLEED
        return shapely.clip_by_rect(drawn, -right, -bottom, right, bottom)


def sketch_map(view: Viewpoint, claims: Sequence[Claim], lang: str, clearance_m: float = math.inf) -> str:
    """Empty if a private zone, `clearance_m` away, could be in the frame: even a blank patch would show where it is."""
    surroundings, neighbourhood = view.surroundings, view.surroundings.neighbourhood
    named = [seen for _, seen in claims if not seen.place.kind.is_a("division")]
    reach = max(_MIN_REACH_M, 1.3 * named[0].distance_m) if named else 2_000
    if clearance_m <= _CORNER_TO_REACH * reach:
        return ""
    canvas = _Canvas(view, reach)
    drawn = (neighbourhood.has_shape & ~neighbourhood.of_type("area", "settlement", "tunnel")) | (
        neighbourhood.of_type("settlement") & ~neighbourhood.has_shape
    )
    around = [neighbourhood.places[i] for i in surroundings.within(1.6 * reach, drawn)[:_MOST_FEATURES]]
    parts = [_path(canvas.clipped(place), _style(place)) for place in sorted(around, key=lambda p: -p.area_m2)]
    labels, taken = [], [(0.0, 0.0)]
    for seen in named:
        shape = canvas.clipped(seen.place)
        if shape.is_empty or (seen.inside and seen.place.kind.is_a("settlement")):
            continue
        parts.append(_path(shape, "named"))
        x, y = shapely.get_coordinates(shapely.point_on_surface(shape))[0].clip((-70, -90), (70, 85)) - (0, 7)
        while any(abs(y - other) < _LINE_HEIGHT and abs(x - side) < 120 for side, other in taken):
            y += _LINE_HEIGHT / 2
        taken.append((x, y))
        name = seen.place.name_in(lang)
        name = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
        labels.append(f'<text x="{x:.0f}" y="{y:.0f}">{escape(name)}</text>')
    if (heading := view.position.heading) is not None:
        parts.append(f'<path class="heading" transform="rotate({heading:.0f})" d="M0 0L-19-40A44 44 0 0 1 19-40Z"/>')
    box = f"{-_HALF_WIDTH} {-_HALF_HEIGHT} {2 * _HALF_WIDTH} {2 * _HALF_HEIGHT}"
    return (
        f'<svg viewBox="{box}" role="img" aria-label="Map around the camera, with north at the top">'
        f'{"".join(parts)}<circle class="camera" r="5"/>{"".join(labels)}{_scale_bar(reach)}</svg>'
    )


def _style(place: Place) -> str:
    if place.kind.is_a("water"):
        return "water"
    return "way" if place.kind.is_a("way") else "green" if place.kind.is_a("landscape") else "built"


def _path(shape: shapely.Geometry, style: str) -> str:
    outlines, lines, dots = "", "", ""
    for part in shapely.get_parts(shapely.get_parts(shapely.simplify(shape, 0.7))):
        if part.geom_type == "Point":
            dots += f'<circle class="{style} area" cx="{part.x:.0f}" cy="{part.y:.0f}" r="3"/>'
        elif part.geom_type == "Polygon":
            outlines += "".join(f"{_moves(ring)}Z" for ring in shapely.get_rings(part))
        elif not part.is_empty:
            lines += _moves(part)
    return (
        "".join(f'<path class="{style} {kind}" d="{d}"/>' for kind, d in (("area", outlines), ("line", lines)) if d)
        + dots
    )


def _moves(line: shapely.Geometry) -> str:
    return "M" + " ".join(map(str, np.rint(shapely.get_coordinates(line)).astype(int).ravel().tolist()))


def _scale_bar(reach_m: float) -> str:
    power = 10 ** math.floor(math.log10(reach_m * 0.7))
    metres = max(step * power for step in (1, 2, 5) if step * power <= reach_m * 0.7)
    length, label = metres / reach_m * _HALF_HEIGHT, f"{metres // 1000} km" if metres >= 1000 else f"{metres} m"
    return f'<path class="scale" d="M-142 102h{length:.0f}"/><text class="scale" x="-142" y="97">{label}</text>'
