"""Countries and regions. A figure for one of them is not the whole company's."""

from language.words import stems_of

# Names of one word, or by the word that tells them apart. "US" also stands in "US GAAP".
_PLACES = """Africa America Americas APAC Asia Caribbean EMEA EU Europe LATAM Nordic Oceania Pacific
Argentina Australia Austria Bangladesh Belgium Brazil Britain Canada Chile China Colombia Czech
Denmark Egypt England Finland France Germany Greece Hungary Iceland India Indonesia Ireland Israel
Italy Japan Kenya Kingdom Korea Malaysia Mexico Mongolia Netherlands Nigeria Norway Pakistan Peru
Philippines Poland Portugal Romania Russia Saudi Scotland Singapore Spain Sweden Switzerland Taiwan
Thailand Turkey UAE UK Ukraine US USA Vietnam Zealand domestic overseas foreign"""
PLACES = frozenset(stems_of(_PLACES))
