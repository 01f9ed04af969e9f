"""Words in the names and short descriptions of sights."""

# Each ends the head of a phrase.
PREPOSITIONS = frozenset("of in on at near by from to for with between over across within off that which".split())
NO_LONGER_STANDING = frozenset({"demolished", "destroyed"})
# After a comma these carry a name on, where a town would end it.
NOT_A_QUALIFIER = frozenset({"and", "jr", "sr"})
