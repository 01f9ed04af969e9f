import pytest

from geocap import Place
from geocap.toponyms.importers.tags import details_from_tags, encloses_area


def tags_of(text, name="Foo"):
    return {"name": name} | dict(tag.split("=") for tag in text.split())


@pytest.mark.parametrize(
    ("tags", "name", "kind"),
    [
        ("barrier=city_wall", "Foo", "city wall"),
        ("historic=citywalls barrier=city_wall", "North Bastion", "bastion"),
        ("barrier=wall", "Foo", "place"),
        ("historic=aqueduct", "Foo", "aqueduct"),
        ("waterway=canal bridge=aqueduct", "Foo Aqueduct", "aqueduct"),
        ("waterway=canal bridge=aqueduct", "Foo Canal", "canal"),
        ("highway=path bridge=yes", "Alte Foobrücke", "bridge"),
        ("highway=residential bridge=yes", "Bridge Street", "street"),
        ("amenity=toilets;theatre", "Foo", "theatre"),
        ("tourism=attraction;museum", "Foo", "museum"),
        ("amenity=place_of_worship religion=none;shinto", "Foo", "shrine"),
        ("natural=water amenity=fountain", "Foo", "fountain"),
        ("natural=water water=fountain", "Foo", "fountain"),
        ("natural=water", "Foo", "lake"),
        ("tourism=attraction building=church", "Foo", "church"),
        ("tourism=attraction man_made=works", "Foo", "landmark"),
        ("tourism=attraction building=yes", "Fort Foo", "castle"),
        ("tourism=attraction building=yes", "Foo Court", "landmark"),
        ("tourism=viewpoint", "Foo Bridge", "landmark"),
        ("tourism=museum amenity=prison", "Foo", "museum"),
        ("tourism=museum man_made=windmill", "Foo", "mill"),
        ("tourism=hotel amenity=restaurant", "Foo", "hotel"),
        ("amenity=cafe building=church", "Foo", "restaurant"),
        ("shop=supermarket landuse=retail", "Foo", "shop"),
        ("historic=heritage amenity=place_of_worship religion=christian", "Foo", "church"),
        ("historic=yes building=yes", "Foo", "historic building"),
        ("historic=yes building=house", "Foo", "house"),
        ("historic=yes", "Foo", "site"),
        ("historic=heritage", "City of Foo", "place"),
        ("historic=roman_road highway=primary", "Foo", "road"),
        ("historic=boundary_stone", "Foo", "marker"),
        ("wikipedia=en:Foo", "Foo", "site"),
        ("wikipedia=en:Foo amenity=pharmacy", "Foo", "place"),
        ("wikipedia=en:Foo building=yes", "Foo Palace", "palace"),
        ("building=yes", "Foo Palace", "building"),
    ],
)
def test_the_type_of_an_object(tags, name, kind):
    assert details_from_tags(tags_of(tags, name))["type"] == kind


def test_inside_a_ring_of_walls_is_not_on_them():
    assert not encloses_area(tags_of("barrier=city_wall")) and encloses_area(tags_of("barrier=city_wall historic=fort"))


@pytest.mark.parametrize(
    ("name", "tags", "english"),
    [
        ("青石寺", "name:en=Bluestone name:ja-Latn=Aoishi-dera", "Bluestone"),
        ("青石寺", "name:ja-Latn=Aoishi-dera name:de=Blaustein", "Aoishi-dera"),
        ("青石寺", "name:ja_rm=Aoishi-dera name:ja_kana=あおいしでら", "Aoishi-dera"),
        ("青石寺", "name:zh-Latn-pinyin=Qīngshí", "Qīngshí"),
        ("Синий камень", "int_name=Siniy old_name=Staryy", "Siniy"),
        ("青石寺", "name:de=Blaustein name:ru=Камень", "Blaustein"),
        ("青石寺 Blue Stone Temple", "", "Blue Stone Temple"),
        ("青石寺 (Aoishi-dera)", "", "Aoishi-dera"),
        ("JR 青石駅", "", "JR 青石駅"),
        ("青石寺", "name:ru=Камень", "青石寺"),
        ("Ħaġar Ikħal", "int_name=Hagar name:de=Blaustein", "Ħaġar Ikħal"),
    ],
)
def test_english_readers_get_a_name_in_their_alphabet(name, tags, english):
    place = Place(lat=0, lon=0, source_id="x", **details_from_tags(tags_of(tags, name)))
    assert (place.name_in("en"), place.name_in("ko")) == (english, name)
