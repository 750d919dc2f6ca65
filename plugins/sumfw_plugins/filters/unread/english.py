"""The English words that decide whether a shorter or reworded sentence says the same."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SAID = "said"
ATTRIBUTIONS = _words("said say says saying reported reports stated announced announces")
"""Verbs that pass a statement on without doubting it. All are read as `SAID`."""

TAGS = (
    "add(?:ed|s)|note[ds]|explain(?:ed|s)|wrote|writes|commented|remarked|declared|states"
    "|confirm(?:ed|s)|warn(?:ed|s)|insist(?:ed|s)|stress(?:ed|es)|reveal(?:ed|s)|disclosed"
)
"""Verbs that do so before "that" or in a closing tag, but elsewhere may be the news."""

IDLE = _words("a an the that also meanwhile however")
"""Words whose coming or going changes no fact."""

DOUBTS = _words(
    "if unless whether until except provided assuming suppose deny denies denied denial false"
    " falsely untrue wrong wrongly hoax rumour rumours rumor rumors claim claims claimed allege"
    " alleged allegedly allegation allegations reportedly apparently supposedly unconfirmed"
    " unverified possibly perhaps maybe probably fear fears feared believe believes believed"
    " suspect suspects suspected hope hopes hoped predict predicts predicted expect expects"
    " expected doubt doubts doubted disputed retracted presumed should barring case"
)
"""Words that put a whole sentence in doubt, from wherever they stand."""

SWEEPING = _words("not no never none nobody nothing neither nor without all every any only few")
"""After these, dropping a detail claims more: "all freight traffic", "all traffic"."""

QUALIFIERS = SWEEPING | _words(
    "may might could can would should will must shall be been being is are was were do does did"
    " likely unlikely possible probable potential planned proposed attempted failed fake former"
    " ex deputy vice acting assistant future almost nearly barely hardly scarcely rarely seldom"
    " partly partially temporarily briefly more less fewer least most some half over under up"
    " down out off above below before after against non anti un minus negative again yet still"
    " longer possessive and or but north south east west mostly largely draft interim"
    " tentative provisional preliminary elect quarter semi"
)
"""Words whose loss is known to change a clause."""

COLOUR = _words(
    "very large huge massive big small tiny major powerful strong heavy severe violent devastating"
    " deadly fierce old historic ancient famous wooden busy crowded remote rural coastal local"
    " nearby northern southern eastern western central senior top veteran young elderly rescue"
    " emergency government health city state now already currently officially formally further"
)
"""Modifiers whose loss is known not to. Of any other we cannot tell."""

TITLES = _words(
    "mr mrs ms dr sir professor president minister chancellor governor mayor senator chief judge"
    " general captain master chairman chairwoman director spokesman spokeswoman secretary"
)

DAYS = _words("today yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _words(
    "january february march april may june july august september october november december"
)
TIMES = DAYS | _words("tonight overnight this last next earlier later early late")
PREPOSITIONS = _words("in on at near during for from to with by of across along since amid")
LINKS = _words("and but while as after before because when where which who although though so")
"""Words that open a further clause, with or without a comma."""

NUMBERS = {
    word: value
    for words, values in [
        ("zero one two three four five six seven eight nine ten eleven twelve", range(13)),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", range(13, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
    ]
    for word, value in zip(words.split(), values, strict=True)
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_MONTH = (
    r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"
)
_DONE = "said|told|hit|set|cut|put|shut|left|lost|won|made|held|sent|found|paid|built|spread|struck"

SPELLINGS = [
    (r"^[A-Z][\w ,.]{2,30} \((?:[A-Z]{2,4}|Reuters)\) ?[-–—]+|^(?:UPDATE|BREAKING):", ""),
    (r"^(?:But|And|Still,)\s", ""),
    (rf"\b({TAGS})(?= that\b)", SAID),
    (rf"(,\W+(?:(?!(?:is|are|was|were|be|been)\b)[\w'.-]+ ){{0,6}})(?:{TAGS})\W*$", rf"\1{SAID}"),
    (rf"\b(\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}\b", r"\2 \1"),
    (rf"\b{_MONTH}\.? (\d\d?)(?:st|nd|rd|th)?\b", r"\1 \2"),
    (r"([$£€][\d.,]+)m\b", r"\1 million"),
    (r"(?<=\d) ?bn\b", " billion"),
    (r"(?i)\ba few\b", "several"),
    (r"(?<=[a-z] )A\b", "Aa"),  # "Group A" holds no article.
    (r"(?i)\b(?:can'?t|cannot)\b", "can not"),
    (r"(?i)\bwon't\b", "will not"),
    (r"(?i)n't\b", " not"),
    (r"(?i)\b(it|he|she|there|that|who)'s\b", r"\1 is"),
    (r"(?i)'re\b", " are"),
    (r"(?i)'ll\b", " will"),
    (r"(?i)'ve\b", " have"),
    (
        r"(?i)\bha(?:s|ve|d) (?=(?:\w+ly |also |now |not |already )?(?:\w+(?:ed|en|wn|ght)|"
        + _DONE
        + r")\b)",
        "",
    ),
    (r"(?i)'s\b", " possessive"),
    (r"(?i)\baccording to\b|\btold (?:reporters|journalists)\b", SAID),
    (r"(?i)%|\bper cent\b", " percent"),
    (r"&", " and "),
]
"""Patterns, and the one way in which each is spelt out."""
