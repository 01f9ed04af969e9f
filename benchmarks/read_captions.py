"""The network's captions against the rule writer's, graded blind.

python benchmarks/read_captions.py sheet FOLDER [--seed N] [--skip EARLIER_FOLDER] [--maps NAME...]
python benchmarks/read_captions.py tally FOLDER

The maps and a list of sights named "landmarks" must have been added.
"""

import json
import random
from collections import Counter

from blind import command_line, read_grades, write_sheets
from spots import is_kept_for_testing, spot_by, spots_in, subject_of

from geocap import PlaceIndex
from geocap.captioner.grounding import viewpoint_of, with_help_of_map
from geocap.captioner.models.generator import CaptionGenerator, Situation
from geocap.captioner.models.ranker import Ranker
from geocap.captioner.models.store import SHIPPED_MODEL
from geocap.evaluation.captions import baseline
from geocap.toponyms.fame import WELL_KNOWN, WORLD_FAMOUS
from geocap.toponyms.geometry import distance_m

ON_MAPS, FAMOUS = 100, 50
INSTRUCTIONS = """Each item has two captions of one photo, then places with their distance and bearing from the camera.
A star marks a place with an encyclopedia article, and two stars a well-known one.
Write one JSON object a line, with each caption's grade and the one that a photographer would prefer:
{"item": 1, "A": "keep", "B": "weak", "prefer": "A", "why": "the words at fault"}
"prefer" is "A", "B" or "tie"."""


def make_sheet(options):
    generator, listed = random.Random(options.seed), PlaceIndex(only=["landmarks"])
    spots = []
    for name in options.maps:
        alone, with_list = PlaceIndex(only=[name]), PlaceIndex(only=[name, "landmarks"])
        found = spots_in(alone, generator, ON_MAPS // len(options.maps))
        spots += [("maps", generator.choice([alone, with_list]), *spot) for spot in found]
    sights = {place.source_id: place for place in listed.sample(200_000, generator) if is_kept_for_testing(place)}
    seen = [entry["at"] for folder in options.skip for entry in json.loads((folder / "key.json").read_text()).values()]
    famous = [place for place in sights.values() if place.fame >= WORLD_FAMOUS]
    famous = generator.sample([p for p in famous if all(distance_m(p.lat, p.lon, *at) > 200 for at in seen)], FAMOUS)
    spots += [("famous", listed, *spot_by(place, generator)) for place in famous]
    generator.shuffle(spots)
    ranker, network, rules = Ranker.load(), CaptionGenerator(SHIPPED_MODEL).write, baseline("rules")
    entries, key = [], {}
    for item, (group, index, position, picture) in enumerate(spots, 1):
        surroundings = index.around(position)
        subject = with_help_of_map(subject_of(picture), surroundings)
        situation = Situation(viewpoint_of(subject, surroundings), ranker.context(surroundings), subject)
        ours, rival = generator.sample("AB", 2)
        texts = {ours: network([situation])[0].text, rival: rules([situation])[0].text}
        key[item] = {
            "group": group,
            "ours": ours,
            "text": texts[ours],
            "at": [position.lat, position.lon],
            "picture": picture,
        }
        heading = "no heading" if position.heading is None else f"heading {position.heading}°"
        facts = f"===== ITEM {item}: at {position.lat}, {position.lon}; {heading}; picture: {picture or 'not seen'}"
        entries.append("\n".join([facts, f"A: {texts['A']}", f"B: {texts['B']}", *places_around(surroundings)]))
    write_sheets(options.folder, INSTRUCTIONS, entries, key)


def places_around(surroundings):
    neighbourhood = surroundings.neighbourhood
    groups = [
        surroundings.within(300, neighbourhood.salience > 0)[:30],
        surroundings.within(1_500, neighbourhood.fame >= 0.35)[:8],
        surroundings.within(10_000, neighbourhood.fame >= WELL_KNOWN)[:8],
        surroundings.within(50_000, neighbourhood.of_type("settlement"))[:6],
        surroundings.within(0, neighbourhood.of_type("division")),
    ]
    lines = {}
    for seen in (seen for group in groups for seen in surroundings.sightings(group)):
        place = seen.place
        stars = "**" if place.fame >= WELL_KNOWN else "*" if place.wikipedia else ""
        where = "inside" if seen.inside else f"{seen.distance_m:.0f} m, {(seen.bearing_deg + 180) % 360:.0f}°"
        lines[place] = f"  {place.english_name}{stars} ({place.type}) {where}"
    return lines.values()


def tally(options):
    graded = read_grades(options.folder)
    for group in ("maps", "famous"):
        own = [(entry, grade) for entry, grade in graded if entry["group"] == group]
        outcomes = Counter(
            "tied" if g["prefer"] == "tie" else "won" if g["prefer"] == e["ours"] else "lost" for e, g in own
        )
        print(f"{group}: n = {len(own)}; {dict(outcomes)}")
        for system, is_ours in (("network", True), ("rules", False)):
            grades = (grade[side] for entry, grade in own for side in "AB" if (side == entry["ours"]) == is_ours)
            print(f"  {system}: {dict(Counter(grades))}")


if __name__ == "__main__":
    command_line(
        __doc__, make_sheet, tally, lambda sheet: sheet.add_argument("--maps", nargs="+", default=["liechtenstein"])
    )
