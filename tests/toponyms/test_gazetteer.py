import pytest

import geocap


@pytest.mark.parametrize(
    ("lat", "lon", "country"),
    [
        (42.21, -83.10, "Canada"),
        (31.745, -106.485, "Mexico"),
        (41.9022, 12.4539, "Vatican City"),
        (-16.80, -179.99, "Fiji"),
        (48.573, 7.815, "Germany"),
        (21.0287, 105.8523, "Vietnam"),
    ],
)
def test_the_country_is_right_at_borders(lat, lon, country):
    assert geocap.caption(lat=lat, lon=lon).address.country == country


@pytest.mark.parametrize(
    ("lat", "lon", "cities", "states"),
    [
        (48.8584, 2.2945, {"Paris"}, {"Île-de-France"}),
        (41.4145, 2.1527, {"Barcelona"}, {"Catalonia"}),
        (40.716, -74.033, {"Jersey City", None}, {"New Jersey", None}),
        (38.8783, -77.0687, {"Arlington", None}, {"Virginia", None}),
        (40.758, -73.9855, {"New York City"}, {"New York"}),
        (34.0094, -118.4973, {"Santa Monica"}, {"California"}),
        (48.835, 2.24, {"Boulogne-Billancourt"}, {"Île-de-France"}),
    ],
)
def test_a_city_has_its_districts_but_not_its_neighbours(lat, lon, cities, states):
    address = geocap.caption(lat=lat, lon=lon).address
    assert address.city in cities and address.state in states


def test_an_uncertain_town_is_only_near():
    first = geocap.caption(lat=40.716, lon=-74.033).references[0]
    assert first.name != "New York City" or first.relation != "in"


def test_open_sea_names_nothing():
    result = geocap.caption(lat=40, lon=-40)
    assert (result.caption, result.references, result.address) == ("On the open sea", (), geocap.Address())


@pytest.mark.parametrize(("lat", "lon"), [(90, 0), (-90, 180), (0, -180), (66, 180)])
def test_the_ends_of_the_earth(lat, lon):
    assert geocap.caption(lat=lat, lon=lon).address.city is None


def test_a_far_town_comes_with_its_distance():
    assert " km " in geocap.caption(lat=58.3, lon=-4.3).caption
