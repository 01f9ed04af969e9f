"""Words that carry little meaning of their own."""

STOP_WORDS = frozenset(
    "a about above after again against all also although among an and any are as at be because been before being "
    "between both but by can could did do does during each either for from had has have he her here him his how "
    "however i if in into is it its itself many may might more most much must my no nor not now of off on once one "
    "only or other our out over own s same she should since so some such t than that the their them then there "
    "these they this those though through to too under until up upon very was we well were what when where which "
    "while who whom whose why will with within would you your".split()
)

MONTHS = set("january february march april may june july august september october november december".split())

SITE_NOTICES = (
    "cookies", "subscribe", "newsletter", "javascript", "rights reserved", "book now", "book online", "per night",
    "free cancellation", "privacy policy", "last updated", "click here",
)  # fmt: skip
