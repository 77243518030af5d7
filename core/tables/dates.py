"""Dates as programs and people write them. The whole column decides whether the day or the month comes first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

_NUMERIC = re.compile(r"([0-9]{1,2})([./-]) ?([0-9]{1,2})[./-] ?(?:[0-9]{2}){1,2}(?![0-9])")
_HAS_YEAR = re.compile(r"(?:19|20)[0-9]{2}|[0-9]{1,2}[ -][^\W\d]{3,}[ -][0-9]{2}")
_UNIX_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST = 60


def read_dates(texts: Sequence[str], day_first: bool | None = None) -> tuple[list[datetime | None], str]:
    """Each text's moment, with any time zone that it gives, or None.

    The sentence is empty unless the order had to be assumed.
    """
    note = ""
    if day_first is None:
        day_first, note = _order(texts)
    moments = {text: _moment(text, day_first) for text in set(texts)}
    return [moments[text] for text in texts], note


def _order(texts: Sequence[str]) -> tuple[bool, str]:
    numeric = [found for text in texts if (found := _NUMERIC.match(text))]
    if any(int(found[1]) > 12 for found in numeric):
        return True, ""
    doubtful = [found for found in numeric if int(found[1]) != int(found[3])]
    if not doubtful or any(int(found[3]) > 12 for found in numeric):
        return False, ""
    if doubtful[0][2] == ".":  # nobody who writes dots puts the month first
        return True, ""
    return False, f"Dates such as {doubtful[0][0]} were read with the month first."


def _moment(text: str, day_first: bool) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = _parse(text, day_first)
        if 1900 <= moment.year < 2200:
            return moment
    return None


def _parse(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?", text):
        return _UNIX_EPOCH + timedelta(seconds=float(text))
    if re.fullmatch(r"[0-9]{12,13}", text):
        return _UNIX_EPOCH + timedelta(milliseconds=int(text))
    if re.fullmatch(r"[2-6][0-9]{4}(\.[0-9]+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    is_numeric = bool(_NUMERIC.match(text))
    if len(text) > _LONGEST or not (is_numeric or _HAS_YEAR.search(text)):
        raise ValueError("It has no year.")
    from dateutil import parser

    return parser.parse(text, default=datetime(2000, 1, 1), dayfirst=day_first and is_numeric, tzinfos=_zone)


def _zone(name: str | None, seconds: int | None) -> tzinfo | None:
    """Only an offset counts, since a name such as "IST" has several meanings."""
    return None if seconds is None else timezone(timedelta(seconds=seconds))
