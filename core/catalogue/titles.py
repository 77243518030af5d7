"""Film titles: reading MovieLens's way of writing them, and comparing them."""

import html
import re
import unicodedata
from typing import NamedTuple

_ARTICLES = "the|an|a|les|le|la|une|un|el|los|las|una|il|lo|gli|der|die|das|ein|eine|het|det|den"
_LAST_ARTICLE = re.compile(rf"(.+), ?({_ARTICLES}|l['’])", re.IGNORECASE)
_LAST_FOREIGN_ARTICLE = re.compile(rf"(.+), ?({_ARTICLES}|l['’]|de|en|ett|i|o|os|as)", re.IGNORECASE)
_FIRST_ARTICLE = re.compile(rf"^(?:(?:{_ARTICLES}) |l['’] ?)(?=.*\w)")
_YEAR = re.compile(r"(.+?) ?\(((?:18|19|20)[0-9]{2})(?: ?[-–] ?(?:[0-9]{4})?)?\)\)?(?: \(V\))?")
_BRACKET = re.compile(r"(.*[^ ]) \(((?:[^()]|\([^()]*\))+)\)")
_RUNS_ON = re.compile(r"(.+?)(?:[:;,]? [Oo]r[:,]? \([^()]+\)| \((?:or[:,]?|Or[:,]|and|but) [^()]+\))")
"""A title whose bracket carries it on, and is not another title: "Birdman: Or (The Unexpected Virtue...)"."""
_ALSO_KNOWN = re.compile(r"^a\.?k\.?a\.? ", re.IGNORECASE)
_LETTERS = str.maketrans(
    {"&": " and ", "+": " and ", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i"}
)
_NUMERALS = {
    word: str(value)
    for words in ("one two three four five six seven eight nine ten eleven twelve", "- ii iii iv - vi vii viii ix")
    for value, word in enumerate(words.split(), 1)
}
_PART = re.compile(r": | - |['’]s (?=[A-Z])")
_ENTITY = re.compile(r"&#?\w{1,8};")
_WORDS = re.compile(r"[^\W_]+")
MAX_TITLE = 500
"""Longer text is not searched for brackets and articles."""


class Title(NamedTuple):
    spoken: str
    others: list[str]
    year: int | None


def parse_title(text: str) -> Title:
    """``"Postman, The (Postino, Il) (1994)"`` is ``Title("The Postman", ["Il Postino"], 1994)``."""
    text = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
    if len(text) > MAX_TITLE:
        return Title(text, [], None)
    year, others = None, list[str]()
    if dated := _YEAR.fullmatch(text):
        text, year = dated[1], int(dated[2])
    while text.endswith(")") and (bracket := _BRACKET.fullmatch(text)):
        if (short := _RUNS_ON.fullmatch(text)) and "(" not in short[1]:
            first = _article_first(short[1], _LAST_ARTICLE)
            return Title(first + text[short.end(1) :], [first, *others], year)
        text = bracket[1]
        others.insert(0, _article_first(_ALSO_KNOWN.sub("", bracket[2].strip()), _LAST_FOREIGN_ARTICLE))
    return Title(_article_first(text.removesuffix(",") if others else text, _LAST_ARTICLE), others, year)


def title_key(title: str) -> str:
    """What is left of a title without case, accents, spaces, punctuation and its article. "&" is "and", "II" is "2"."""
    text = " ".join(title[:MAX_TITLE].split())
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    text = _article_first(text, _LAST_ARTICLE).casefold()
    words = _WORDS.findall(_FIRST_ARTICLE.sub("", text.translate(_LETTERS)))
    return "".join(_NUMERALS.get(word, word) for word in words) or text


def title_parts(title: str) -> list[str]:
    """The shorter names that a title may go by: without its subtitle, or without its series or presenter."""
    parts = []
    for cut in _PART.finditer(title[:MAX_TITLE]):
        before, after = title[: cut.start()], title[cut.end() :]
        if cut[0] in (": ", " - "):
            parts += [before, after]
        elif " " in before:  # "Monty Python's Life of Brian", but not "Father's Day"
            parts.append(after)
    return parts


def _article_first(title: str, pattern: re.Pattern[str]) -> str:
    if "," not in title[-7:] or not (found := pattern.fullmatch(title)):
        return title
    return found[2] + ("" if found[2][-1] in "'’" else " ") + found[1]
