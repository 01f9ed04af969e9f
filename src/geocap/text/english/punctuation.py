"""The words that tell a full stop from the stop of an abbreviation."""

ABBREVIATIONS = frozenset(
    "st ste sts sta sto mt mts ft pt av ave avda rd blvd sq ln pl hwy rte dr mr mrs ms messrs prof rev fr sr sra "
    "jr gen col lt capt maj sgt adm gov sen rep hon pres ca fl approx est no nos vol pp op cf vs viz etc inc ltd "
    "co corp bros dept univ pop alt elev lit tel jan feb mar apr jun jul aug sep sept oct nov dec hl nr str "
    "bzw al".split()
)
# After an abbreviation, only these words are taken to open a new sentence.
SENTENCE_OPENERS = frozenset(
    "the a an it its this these that those there they their he she his her we you in on at by for from with as "
    "after before during since until today however although though while when where if but and many most some "
    "several other both each all one two three built founded located situated originally now later nearby "
    "visitors admission entry due despite because according between over around among also then here".split()
)
