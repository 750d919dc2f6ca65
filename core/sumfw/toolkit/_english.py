"""English function words.

Published lists also drop words such as "fire", "million" and "health", which carry the news.
Numbers are not here, nor are "us" and "mine", which are as often a country and a pit.
"""

_DETERMINERS = """a an the this that these those each every either neither some any no all both
    few many much more most less least other others another such several own same"""
_PRONOUNS = """i me my myself we our ours ourselves you your yours yourself yourselves he him
    his himself she her hers herself it its itself they them their theirs themselves who whom
    whose which what whoever whatever whichever someone something somebody anyone anything anybody
    everyone everything everybody nobody nothing none"""
_PREPOSITIONS = """about above across after against along amid among amongst around as at before
    behind below beneath beside besides between beyond by despite down during except for from in
    inside into near of off on onto out outside over per since than through throughout till to
    toward towards under until unto up upon via with within without"""
_CONJUNCTIONS = """and or but nor so yet if because although though while whilst whereas whether
    unless when whenever where wherever why how"""
_AUXILIARIES = """am is are was were be been being have has had having do does did doing done will
    would shall should can cannot could may might must ought"""
_ADVERBS = """not also again already even ever here there then now just only quite rather still too
    very however therefore thus hence moreover furthermore nevertheless meanwhile otherwise else
    eg ie etc"""
_CONTRACTIONS = """i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd
    he'll she's she'd she'll it's it'd it'll they're they've they'd they'll that's there's here's
    who's what's let's isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't
    wouldn't shan't shouldn't can't couldn't mustn't ain't s"""

FUNCTION_WORDS = frozenset(
    f"""{_DETERMINERS} {_PRONOUNS} {_PREPOSITIONS} {_CONJUNCTIONS} {_AUXILIARIES} {_ADVERBS}
    {_CONTRACTIONS}""".split()
)
