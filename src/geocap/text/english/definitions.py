"""The words by which Is-A patterns read "X is a …"."""

PHRASE_ENDS = frozenset(
    "in on at of near by for from to with within between along alongside across around about above below under "
    "over off outside inside beside behind beneath through throughout into as that which who whose where when "
    "while but than after before during since until among amongst just approximately roughly some ; : it is was "
    "are were has had located situated lying standing built founded known named formed found set made held "
    "based serving running flowing owned operated adjacent next close west east north south northwest northeast "
    "southwest southeast north-west north-east south-west south-east north-northwest overlooking opposite the "
    "a an currently originally formerly now once also together due atop astride midway halfway connecting providing "
    "offering featuring using consisting comprising containing covering".split()
)
# Heads that only count or divide what follows "of": "a group of islands".
COLLECTIVES = frozenset(
    "group chain series pair set complex collection cluster system stretch section part portion remains ruin "
    "ruins site tract string network row example type kind piece length branch arm".split()
)
NEUTRAL = frozenset("complex system site structure facility ruins remains building location seat".split())
# A word that is a type of place only without these before it.
FALSE_FRIENDS = {
    "club": "football soccer sports rugby cricket hockey basketball baseball handball volleyball futsal athletics "
    "professional league union rules polo rowing cycling association hurling",
    "summit": "business annual economic international",
    "range": "product model",
    "state": "mental excited",
    "community": "online virtual ethnic religious caste",
    "house": "publishing fashion noble royal lower upper auction production",
    "department": "government executive police fire academic",
    "court": "supreme appellate",
    "library": "software programming source class",
    "port": "serial",
    "bridge": "contract",
    "organization": "terrorist militant political paramilitary criminal",
    "district": "electoral congressional legislative",
    "field": "research academic interdisciplinary",
}
# In running text these words mostly mean something else, so they need the place's name to confirm them.
NEEDS_THE_NAME = frozenset(
    "way sound rock spring tree stop lock column pass field common keep burn fell col spit strand range bar "
    "gate arch court coast shore cascade property entrance division landscape water place structure store "
    "bank home plaque falls quarter ward stream capital nation kingdom republic".split()
)
SURE_WITH_A_LOCATION = frozenset(
    "rock spring pass fell range gate home falls quarter ward stream capital nation kingdom republic bank store "
    "bar structure property burn spit lock".split()
)
ALSO_MODIFIERS = frozenset("country college state house club road field street garage temple church".split())
VAGUE_TYPES = {
    "area",
    "building",
    "structure",
    "settlement",
    "landmark",
    "organization",
    "property",
    "venue",
}
VAGUE_HEADS = NEUTRAL | set(
    "institution facility center centre feature point development body headquarters destination space stop "
    "terminal terminus station crossing line ground provider project congregation branch widening outflow "
    "faculty one oldest largest highest".split()
)
NOT_VERBS = {"racing", "building", "spring", "crossing", "shopping", "housing", "training", "bed", "shed"}
STATION_WORDS = set("rail commuter elevated local express passenger interchange rer dlr mrt lrt".split())
