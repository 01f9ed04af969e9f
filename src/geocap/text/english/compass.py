"""The points of the compass."""

COMPASS_LETTERS = {"north": "N", "east": "E", "south": "S", "west": "W"}
# Clockwise, at equal steps.
COMPASS_POINTS = tuple("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split())
