"""Dates and ages. Whatever depends on today's date is unknown, so that a dump always gives one text."""

import calendar
import datetime
import re
from contextlib import suppress

import babel

from wikilm.corpus.wikitext.calls import Call, Rule, locale_of, pairs
from wikilm.corpus.wikitext.characters import UNKNOWN
from wikilm.corpus.wikitext.rules.numbers import read_integer, roman

_USES = ("format", "stand-alone")  # of a month's name: within a date, and on its own
# The dates that {{#time:}} reads, beside those of ISO 8601.
_DATE_FORMS = ["%Y", "%Y-%m", "%Y-%m-%d", "%d.%m.%Y", "%d-%m-%Y", "%m/%d/%Y", "%Y/%m/%d", "%Y%m%d%H%M%S"]
_DATE_FORMS += ["%d %B %Y", "%B %d %Y", "%B %Y", "%d %b %Y", "%b %d %Y", "%b %Y"]
# Its codes as CLDR's patterns, and those that need no language as strftime's.
_CLDR_CODES = pairs(
    "Y yyyy, y yy, n M, m MM, M LLL, F LLLL, xg MMMM, j d, d dd, D ccc, l cccc, g h, h hh, G H"
)
_PLAIN_CODES = pairs("H %H, i %M, s %S, A %p, o %G, W %V, N %u, w %w, e %Z, T %Z, O %z, I 0, Z 0, xx x")
_PLAIN_CODES |= {"r": "%a, %d %b %Y %H:%M:%S %z", "P": "+00:00", "xn": "", "xN": ""}
_TIME_CODE = re.compile(r'"([^"]*)"|\\(.)|(xr)?(x[ijkmot].|xh|x[gnNx]|[A-Za-z])')


def write_date(call: Call, year: str, month: str, day: str, month_first: bool = False) -> str:
    """A date in the way of the language. The day, or both day and month, may be missing."""
    locale, day = call.locale, day.lstrip("0")
    if not month:
        return year
    names = {"number": month.lstrip("0"), "month": month, "alone": month}
    if 1 <= (number := read_integer(month) or 0) <= 12:
        names["month"], names["alone"] = (locale.cldr.months[use]["wide"][number] for use in _USES)
    day = locale.first_day if day == "1" else day
    if month_first and day and locale.is_english:
        return f"{names['month']} {day}, {year}".strip(", ")
    patterns = [["{alone}", locale.day_of_month], [locale.month_of_year, locale.date]]
    return patterns[bool(year)][bool(day)].format(day=day, year=year, **names)


def year_month_day(call: Call) -> str:
    """{{birth date|1821|3|14}}, which English writes with the month first unless df=yes."""
    parts = [call["1|year"], call["2|month"], call["3|day"]]
    if not parts[1] and parts[0].count("-") == 2:
        parts = parts[0].split("-")
    return write_date(call, parts[0], parts[1], parts[2], month_first=not call["df"])


def day_month_year(call: Call) -> str:
    """{{date|14|juillet|1902}}, or the whole date in one argument."""
    parts = [call[1], call[2], call[3]]
    if not parts[1] and not parts[2]:
        parts = _split_numeric(parts[0]) or ["", "", parts[0]]
    return write_date(call, parts[2], parts[1], parts[0])


def reformatted(call: Call) -> str:
    """English {{date|2006-08-04|mdy}}."""
    parts = _split_numeric(call[1])
    if not parts:
        return call[1] or UNKNOWN
    return write_date(call, parts[2], parts[1], parts[0], month_first=call[2].lower() == "mdy")


def formatted(call: Call) -> str:
    """{{#time:j F Y|2006-08-04|fr}}. Without a date it means today, and with a bare year today's day."""
    moment = _read_moment(call[2])
    locale = locale_of(call[3]) if call[3] else call.locale

    def write(code: re.Match[str]) -> str:
        if not code[4]:
            return code[1] or code[2] or ""
        if moment is None or (len(call[2]) == 4 and code[4] not in ("Y", "y", "L", "xn")):
            return UNKNOWN
        text = _time_field(code[4], moment, locale.cldr)
        return roman(text) if code[3] else text

    return _TIME_CODE.sub(write, call[1])


def _read_moment(text: str) -> datetime.datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    for form in _DATE_FORMS if 0 < len(text) < 40 else ():
        with suppress(ValueError):
            return datetime.datetime.strptime(text.replace(",", ""), form).replace(tzinfo=datetime.UTC)
    return None


def _time_field(code: str, moment: datetime.datetime, cldr: babel.Locale) -> str:
    if code in _CLDR_CODES:
        from babel.dates import format_datetime

        return format_datetime(moment, _CLDR_CODES[code], locale=cldr)
    if code in _PLAIN_CODES:
        return moment.strftime(_PLAIN_CODES[code])
    others = {"a": f"{moment:%p}".lower(), "c": moment.isoformat(), "U": int(moment.timestamp())}
    others |= {"z": moment.timetuple().tm_yday - 1, "L": int(calendar.isleap(moment.year))}
    others["t"] = calendar.monthrange(moment.year, moment.month)[1]
    return str(others.get(code, code if len(code) == 1 else UNKNOWN))  # other calendars are not known


def death_date_and_age(call: Call) -> str:
    """The date of death, then that of birth."""
    years = _years_between(_read_date(call, 4), _read_date(call, 1))
    return year_month_day(call) + (f" (aged {years})" if years and call.locale.is_english else "")


def as_of(call: Call) -> str:
    """{{as of|2019|5}} is "As of May 2019"."""
    if call["alt"]:
        return call["alt"]
    date = write_date(call, call[1], call[2], call[3], month_first=call["df"].lower() == "us")
    lead = "" if call["bare"] else "Since" if call["since"] else "As of"
    words = [lead.lower() if call["lc"] else lead, call["pre"], date]
    return " ".join(filter(None, words)) + call["post"]


def age(call: Call) -> str:
    """The whole years from the first date to the second."""
    return _years_between(_read_date(call, 1), _read_date(call, 4)) or UNKNOWN


def days_between(call: Call) -> str:
    start, end = _read_date(call, 1), _read_date(call, 4)
    return f"{(end - start).days:,}" if start and end else UNKNOWN


def span_of_years(lead: str) -> Rule:
    """A rule for {{reign|1207|1272}} and {{circa|1300}}."""

    def rule(call: Call) -> str:
        years = "–".join(call.unnamed[:2])
        return " ".join(filter(None, [lead, years, call["era"]]))

    return rule


def _split_numeric(text: str) -> list[str]:
    """Day, month and year of "2006-08-04", "4.8.2006" or "4/8/2006"; or nothing."""
    parts = text.replace(".", "-").replace("/", "-").split("-")
    if len(parts) != 3 or not all(part.isdecimal() for part in parts):
        return []
    return parts[::-1] if len(parts[0]) > 2 else parts


def _read_date(call: Call, first: int) -> datetime.date | None:
    try:
        return datetime.date(int(call[first]), int(call[first + 1]), int(call[first + 2]))
    except (ValueError, OverflowError):
        return None


def _years_between(start: datetime.date | None, end: datetime.date | None) -> str:
    if not start or not end:
        return ""
    return str(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))
