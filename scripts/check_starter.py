"""Check the starter's directors and cast against TMDb data, and with --drop remove the names that disagree.

    python scripts/check_starter.py MOVIELENS_FOLDER TMDB_FILE [--drop]

Nothing is copied from TMDb. A film that TMDb's data lacks, or gives no credits for, stays as it is.
"""

import argparse
from collections import Counter
from pathlib import Path

from rapidfuzz import fuzz

from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.catalogue.titles import title_key

LABELS = Path(__file__).parents[1] / "data/labels.txt"
_FIELDS = {"director": 2, "cast": 3}


def same_person(ours: str, theirs: str) -> bool:
    """Allows accents, middle names, another order of names and small differences of spelling."""
    words = (" ".join(map(title_key, name.replace("-", " ").split())) for name in (ours, theirs))
    return fuzz.token_set_ratio(*words) >= 85


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the starter's credits against TMDb data.")
    parser.add_argument("movielens", help="a MovieLens folder whose links.csv leads from the starter's ids to TMDb's")
    parser.add_argument("tmdb", help="a file or folder of TMDb data")
    parser.add_argument("--drop", action="store_true", help="remove the names that disagree")
    options = parser.parse_args()
    known = {
        film["id"]: film for film in read_catalogue(Source(data=options.movielens, tmdb=options.tmdb)).items.to_pylist()
    }
    ours = {film["id"]: film for film in read_catalogue(Source()).items.to_pylist()}

    counts: Counter[tuple[str, str]] = Counter()
    lines = LABELS.read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        if line.startswith("#"):
            continue
        fields = [field.strip() for field in line.split("|")]
        for role, place in _FIELDS.items():
            names, theirs = (_names(films.get(int(fields[0]), {}).get(role)) for films in (ours, known))
            kept = [name for name in names if not theirs or any(same_person(name, other) for other in theirs)]
            counts[role, "agree" if theirs else "unchecked"] += len(kept)
            counts[role, "disagree"] += len(names) - len(kept)
            fields[place] = ", ".join(kept)
        lines[number] = " | ".join(fields).rstrip()

    for role in _FIELDS:
        agree, disagree, unchecked = (counts[role, verdict] for verdict in ("agree", "disagree", "unchecked"))
        print(f"{role}: {agree} of {agree + disagree} agree ({agree / (agree + disagree):.1%}); {unchecked} unchecked")
    if options.drop:
        LABELS.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _names(value: str | list[str] | None) -> list[str]:
    return value.split(", ") if isinstance(value, str) else value or []


if __name__ == "__main__":
    main()
