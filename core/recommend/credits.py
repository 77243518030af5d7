"""Who made each film."""

import unicodedata
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from core.catalogue.catalogue import Catalogue, Labels
from core.errors import TasteWheelError
from core.recommend.fitted.content import directors
from core.storage.store import Store, Values


class Credits:
    """Finds a director's or an actor's films by their name, in any letter case and with or without accents."""

    def __init__(self, catalogue: Catalogue, store: Store) -> None:
        self.catalogue = catalogue
        self._store = store

    @property
    def names(self) -> pa.ChunkedArray:
        """Each name as the catalogue spells it. A person's number is their place here."""
        return self._index["people"]["name"]

    @property
    def films(self) -> csr_array:
        """People x films."""
        return self._index["films"]

    def films_of(self, person: int) -> np.ndarray:
        return self.films.indices[slice(*self.films.indptr[person : person + 2])]

    def of(self, name: str) -> np.ndarray:
        """A mask of the films that this person directed or acted in."""
        spellings = np.flatnonzero(pc.equal(self._index["people"]["plain"], _plain(name)))
        if not len(spellings):
            hint = " or ".join(self._near(name))
            raise TasteWheelError(
                f"No director or actor here is called {name[:60]!r}." + (f" Did you mean {hint}?" if hint else "")
            )
        mask = np.zeros(self.catalogue.size, np.bool_)
        mask[self.films[spellings].indices] = True
        return mask

    def _near(self, name: str) -> list[str]:
        from rapidfuzz import fuzz, process

        known = self._index["people"]["plain"].to_numpy()
        near = process.extract(_plain(name)[:100], known, scorer=fuzz.ratio, limit=3, score_cutoff=75)
        return [self.names[person].as_py() for _, _, person in near]

    @cached_property
    def _index(self) -> Values:
        return self._store.built_by(__name__).part("credits", lambda: _index(self.catalogue))


def _index(catalogue: Catalogue) -> Values:
    columns = (catalogue.items[name].to_pylist() for name in ("director", "cast"))
    people = Labels.from_lists([*directors(director), *cast] for director, cast in zip(*columns, strict=True))
    names = {"name": pa.array(people.names, pa.string()), "plain": pa.array(map(_plain, people.names), pa.string())}
    return {"people": pa.table(names), "films": people.matrix.T.tocsr()}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
