"""The words that names are made of."""

SHORT_SPELLINGS = {"saint": "st", "sankt": "st", "sainte": "ste", "mount": "mt"}
LINKING_WORDS = frozenset({"of", "the", "and", "de", "la", "du", "del", "di"})
COUNTRY_ABBREVIATIONS = {"uk": "united kingdom", "us": "united states", "usa": "united states"}
# Too widely shared to show that two texts mean one place.
COMMONPLACE_IN_NAMES = frozenset(
    "united states kingdom us uk usa north south east west northern southern eastern western central new great "
    "national world st old upper lower january february march april may june july august september october "
    "november december english american british european europe roman catholic grade unesco heritage".split()
)
# What else an article of a place's name may be about.
NOT_PLACES = frozenset(
    "band album film song novel book play opera game series show single ship horse singer actor player team "
    "magazine newspaper painting poem character episode name surname politician writer racehorse battle".split()
)
# A place named for a saint shares its name with many others.
DEDICATIONS = frozenset("st ste san santa santo holy notre".split())
