"""Maps from Geofabrik and Overpass, and the world list of sights."""
