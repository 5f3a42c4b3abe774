"""What a column's name suggests that it holds. Each pattern is matched against `words`."""

import re

_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_.]")
_NUMBER = r"( ?(id|ids|no|nr|num|number|code|key|name))?"
_SUBJECTS = (
    "subj|subject|patient|pat|participant|person|individual|indiv|respondent|volunteer|donor"
    "|child|infant|baby|woman|student|pupil|employee|worker|customer|cust|client|user|member"
    "|contestant|player|athlete|driver|speaker|listener|rater|borrower|policyholder|animal|rat|mouse|cow"
    "|calf|pig|chick|dog|horse|sheep|bird|fish|monkey|sujet|individu|proband|paciente|sujeto"
)
_CLUSTERS = "household|hh|family|fam|mother|mom|couple|pair|twin|litter|brood|nest|cluster"
_UNITS = (
    "school|classroom|teacher|hospital|clinic|doctor|physician|cent(er|re)|firm|company|herd|farm"
    "|plot|tree|plant|lab|batch|device|machine|engine|unit|specimen|study|village|account|ticker"
    "|prof|professor|instructor|interviewer|provider|run|lot|wafer|plate|curve|sample"
)
_CATEGORIES = (
    "type|kind|category|cat|status|grade|level|brand|model|make|manufacturer|product|sector"
    "|industry|occupation|department|dept|species|genus|race|language|colou?r|channel|source|genre"
    "|region|district|zone|area|neighbou?rhood|state|province|county|city|town|country|zip|postal"
    "|zipcode|postcode|location|shop|store|branch|treatment|condition|party|carrier|team|league"
)

SUBJECT = re.compile(rf"u?({_SUBJECTS}){_NUMBER}|.* ({_SUBJECTS}) ?id|id ?({_SUBJECTS})|ptid|mrn")
"""A person or an animal."""
CLUSTER = re.compile(rf"({_CLUSTERS}){_NUMBER}")
"""A few subjects who belong together."""
UNIT = re.compile(rf"({_UNITS}){_NUMBER}|.{{3,}}(id|code|num|nr)|.* (no|key|number)")
"""What is a subject in some tables, and a category in others."""
IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|guid|identifier|identifiant)|id .*|(.* )?id(num|number|no|nr|code)"
    rf"|[psu]id|({_UNITS}|case|session|order)id"
)
CATEGORY = re.compile(rf"(.* )?({_CATEGORIES})( ?fips)?{_NUMBER}|id ({_CATEGORIES})")
"""A kind or a place, which new rows will share with the old."""
QUANTITY = re.compile(
    r".*(income|inc|salary|sal|price|cost|pop|population|weight|height|size|area|count|total)"
    r"|(.* )?(x|y|row|col|column|coord|lat|latitude|long?|longitude|dose|temp|n)"
)
"""A number that is a measurement, however it lies in the file."""

_SPANS = "year|yr|quarter|qtr|month|week|wk|day|hour|minute|second|année|annee|jahr|mois|jour"
_MOMENTS = "date|datetime|time|timestamp|period|yearmonth|yyyymm|ym|ds|dt|ts|datum|fecha|temps"
_MOMENTS += "|trend|doy|julday|julian"
TIME = re.compile(rf"(.* )?({_SPANS}|{_MOMENTS})( .*)?|t|.*(date|year)")
CLOCK = re.compile(rf"({_SPANS}|{_MOMENTS}|t)( ?(no|nr|num|number|index|idx|id|step))?")
"""A name that says time and nothing else, unlike "delivery time"."""
DATE = re.compile(r"(.* )?(date|datetime|timestamp)")
VISIT = re.compile(
    rf"(.* )?({_SPANS}|{_MOMENTS}|age|visit|wave|occasion|session|trial|round|cycle|season"
    r"|rep|replicate|repeat|obs|measurement|follow ?up|start|tstart|enum|dose|conc)s?( .*|\d)?"
    r"|t|.*year"
)
"""What tells one of a subject's rows from the next."""
ORIGIN = re.compile(
    r".*(birth|born|built|naissance).*"
    r"|(.* )?(dob|yob|bday|blt|build|construction|remod\w*|renovat\w*|founded|established|model"
    r"|manufactur\w*|vintage|cohort|death|died|due|expir\w*|maturity)( .*)?"
)
"""A date in the life of what a row describes, and never that of the row."""
MILESTONE = re.compile(
    r"(.* )?(hire\w*|join\w*|sign ?up|regist\w*|enrol\w*|first|last|since|end|exit|terminat\w*"
    r"|cancel\w*|churn\w*)( .*)?"
)
"""A date that is the row's own only if the file follows it."""
EVENT = re.compile(r"(.* )?(sale|sold|survey|interview|order|report\w*|record\w*|fiscal)( .*)?")
"""Says of a year that it is when the row was recorded."""
AXIS = re.compile(
    r"(.* )?([xt]\d?|time|temps|year|month|week|day|hour|minute|second|period|age|dose)s?( .*)?"
)
"""What a target may be measured along, in even steps."""


def words(name: str) -> str:
    """PassengerId and passenger_id as "passenger id"."""
    return " ".join(_BREAKS.sub(" ", name).lower().split())


def says(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(words(name)) is not None
