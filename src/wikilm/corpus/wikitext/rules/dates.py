"""Dates and ages. Whatever depends on today's date is unknown, so that a dump always gives one text."""

import datetime
import re

from wikilm.corpus.wikitext.calls import Call, Rule
from wikilm.corpus.wikitext.characters import UNKNOWN
from wikilm.corpus.wikitext.rules.numbers import read_integer


def write_date(call: Call, year: str, month: str, day: str, month_first: bool = False) -> str:
    """A date in the way of the language. The day, or both day and month, may be missing."""
    locale = call.locale
    number, day = read_integer(month), day.lstrip("0")
    if number is not None and 1 <= number <= 12:
        if not locale.months:
            return ".".join(filter(None, [day, month, year]))
        month = locale.months.split()[number - 1]
    if not month:
        return year
    day = locale.first_day if day == "1" else day
    if month_first and day and locale.is_english:
        return f"{month} {day}, {year}".strip(", ")
    if year:
        return (locale.date if day else locale.month_of_year).format(day=day, month=month, year=year)
    return f"{day} {month}".strip()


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
    """{{#time:j F Y|2006-08-04}}. Without a date it means today."""
    parts = _split_numeric(call[2]) or ["", "", call[2] if re.fullmatch("[0-9]{4}", call[2]) else ""]
    day, month, year = parts
    name = write_date(call, "", month, "") if call.locale.months else ""
    fields = {"Y": year, "y": year[2:], "F": name, "xg": name, "M": name[:3]}
    fields |= {"j": day.lstrip("0"), "d": day and day.zfill(2)}
    fields |= {"n": month.lstrip("0"), "m": month and month.zfill(2)}

    def write(code: re.Match[str]) -> str:
        return code[1] or code[2] or fields.get(code[0]) or UNKNOWN

    return re.sub(r'"([^"]+)"|\\(.)|xg|[A-Za-z]', write, call[1])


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
