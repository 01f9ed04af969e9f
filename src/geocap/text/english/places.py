"""The words by which a place's name is fitted into a sentence."""

OWN_ARTICLES = (
    "the",
    "le",
    "la",
    "les",
    "el",
    "il",
    "lo",
    "los",
    "las",
    "der",
    "die",
    "das",
    "ye",
    "y",
    "yr",
    "a",
    "an",
)
# Malta's and the like, which are joined to the word.
JOINED_ARTICLES = ("l['’-]", "i[lrstxzċż]-", "al-")
SAINTS = ("St", "Saint", "All Saints", "Holy", "Our Lady")
# Parts of a word, in several languages, that show a name to have its noun already.
STATION_WORDS = ("stati", "stazi", "estac", "estaç", "halt", "gare", "bahnhof", "asema", "termin", "dworzec", "nádraží")
CHURCH_WORDS = (
    "church", "chapel", "cathedral", "basilica", "abbey", "minster", "priory", "kirc", "kirk", "kapelle", "centre",
    "hall", "parish",
)  # fmt: skip
EVERYDAY_NAMES = frozenset(
    f"{owner} {building}"
    for owner in "village town church parish memorial community methodist baptist".split()
    for building in ("hall", "church")
)
