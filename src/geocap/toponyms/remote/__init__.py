"""Maps from Geofabrik and Overpass."""
