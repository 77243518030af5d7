"""Check the starter's years and credits against TMDb's daily dump, and how much of the dump's most voted it has.

    python scripts/check_starter.py TMDB_all_movies.csv [--drop]

Films are found by title and year. ``--drop`` removes the names that disagree. Nothing is copied from TMDb.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
from rapidfuzz import fuzz

from core.catalogue.lists import comma_separated
from core.catalogue.read import read_catalogue
from core.catalogue.roles import starter_files
from core.catalogue.source import Source
from core.catalogue.starter import Line, read_lines
from core.catalogue.title_index import TitleIndex
from core.catalogue.titles import title_key

ROLES = {"director": "director", "actors": "cast"}
"""Each field of the labels, with the dump's column."""


def same_person(ours: str, theirs: str) -> bool:
    """Allows accents, middle names, another order of names and small differences of spelling."""
    words = (" ".join(map(title_key, name.replace("-", " ").split())) for name in (ours, theirs))
    return fuzz.token_set_ratio(*words) >= 85


def matched_dump(path: str) -> pd.DataFrame:
    """The dump's dated films, most voted first, with the starter's id where it has the film."""
    catalogue = read_catalogue(Source())
    index = TitleIndex.of(catalogue)
    dump = pd.read_csv(path, dtype=str).dropna(subset=["title", "release_date"]).fillna("")
    dump["year"] = dump["release_date"].str[:4].astype(int)
    dump["votes"] = pd.to_numeric(dump["vote_count"])

    def find(film: Any) -> str | None:
        """Sources date some films by a festival and others by a release, so two years may lie between them."""
        candidates = index.find(film.title, film.year, [film.original_title]).candidates
        near = [item for item in candidates if abs(catalogue.years[item] - film.year) <= 2]
        return str(catalogue.ids[near[0]]) if near else None

    dump["ours"] = [find(film) for film in dump.itertuples()]
    return dump.sort_values("votes", ascending=False, kind="stable")


def shares_of_most_voted(dump: pd.DataFrame) -> pd.Series:
    """For each year, the share of its 50 most voted films that the starter has."""
    most_voted = dump[dump["year"].between(1980, 2024)].groupby("year").head(50)
    return most_voted["ours"].notna().groupby(most_voted["year"]).mean()


def checked(line: Line, namesakes: list[dict[str, Any]], counts: Counter[tuple[str, str]]) -> Line:
    """The line without the names that disagree. A film that shares no name with the dump's is another film."""
    ours = {role: comma_separated(getattr(line, role)) for role in ROLES}
    for film in namesakes:
        theirs = {role: comma_separated(film[column]) for role, column in ROLES.items()}
        agreed = {
            role: [name for name in ours[role] if any(same_person(name, other) for other in theirs[role])]
            for role in ROLES
        }
        if not any(agreed.values()):
            continue
        for role in ROLES:
            counts[role, "agree"] += len(agreed[role])
            counts[role, "disagree" if theirs[role] else "unchecked"] += len(ours[role]) - len(agreed[role])
        return line._replace(**{role: ", ".join(agreed[role]) for role in ROLES if theirs[role]})
    for role in ROLES:
        counts[role, "unchecked"] += len(ours[role])
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the starter against TMDb's daily dump.")
    parser.add_argument("dump", help="TMDB_all_movies.csv, which may be gzipped")
    parser.add_argument("--drop", action="store_true", help="remove the names that disagree")
    options = parser.parse_args()
    dump = matched_dump(options.dump)
    shares = shares_of_most_voted(dump)
    print(f"Of each year's 50 most voted: {shares.mean():.1%}; at least {shares.min():.1%} (in {shares.idxmin()})")

    namesakes: dict[str, list[dict[str, Any]]] = {}
    for film in dump.dropna(subset="ours").to_dict("records"):
        namesakes.setdefault(film["ours"], []).append(film)
    counts: Counter[tuple[str, str]] = Counter()
    for file in starter_files()["labels"]:
        lines = [checked(line, namesakes.get(line.id, []), counts) for _, line in read_lines([file])]
        if options.drop:
            _rewrite(Path(str(file.origin)), lines)
    for role in ROLES:
        agree, disagree, unchecked = (counts[role, verdict] for verdict in ("agree", "disagree", "unchecked"))
        print(f"{role}: {agree} of {agree + disagree} agree ({agree / (agree + disagree):.1%}); {unchecked} unchecked")


def _rewrite(path: Path, lines: list[Line]) -> None:
    comments = [text for text in path.read_text(encoding="utf-8").splitlines() if text.startswith("#")]
    films = [" ".join(" | ".join(line).split()) for line in lines]
    path.write_text("\n".join([*comments, *films]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
