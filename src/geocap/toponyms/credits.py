"""The notices that map data requires."""

OSM_CREDIT = "© OpenStreetMap contributors (ODbL), https://www.openstreetmap.org/copyright"
GEONAMES_CREDIT = "Adapted from GeoNames (CC BY 4.0), https://creativecommons.org/licenses/by/4.0/"
NATURAL_EARTH_CREDIT = "Made with Natural Earth (public domain), https://www.naturalearthdata.com"
LANDMARKS_CREDIT = "Detourmap Places, from Wikidata (CC0), https://github.com/Flightmussy/detourmap-places"
