"""From each variant's outcomes on each fold to the rows of the results, and to the table of users."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from core.evaluate.metrics import OF_ALL_LISTS
from core.evaluate.statistics import holm, summarise, wilcoxon
from core.evaluate.trial import Outcome
from core.evaluate.variants import Plan, Variant, chosen_settings, describe

SLICES = 4


class Tabulation:
    def __init__(self, plan: Plan, outcomes: Mapping[Variant, Sequence[Outcome]], metrics: Sequence[str]) -> None:
        self._plan = plan
        self._outcomes = outcomes
        self._metrics = metrics
        folds = outcomes[plan.rows[0]]  # every variant is tested on the same users
        users = [outcome.users for outcome in folds]
        self._summaries = {each: summarise(users, [fold.values for fold in own]) for each, own in outcomes.items()}
        self._users = np.unique(np.concatenate(users))
        mean_sizes = summarise(users, [fold.history_sizes[:, None] for fold in folds]).by_user[:, 0]
        self._sizes = mean_sizes.round().astype(int)

    def rows(self) -> list[dict[str, Any]]:
        summaries, baseline = self._summaries, self._plan.baseline
        tested = [each for each in self._plan.rows if each != baseline(each)]
        raw = [wilcoxon(summaries[each].by_user, summaries[baseline(each)].by_user) for each in tested]
        p_values = dict(zip(tested, holm(np.array(raw)), strict=True))

        def row(variant: Variant) -> dict[str, Any]:
            means, margins, _ = summaries[variant]
            compared = variant in p_values
            return {
                **self._describe(variant),
                **self._named(means),
                **{name: float(np.mean([getattr(f, name) for f in self._outcomes[variant]])) for name in OF_ALL_LISTS},
                "intervals": self._named(np.column_stack([means - margins, means + margins])),
                "differences": self._named(means - summaries[baseline(variant)].means) if compared else {},
                "p_values": self._named(p_values[variant]) if compared else {},
                "slices": self._slices(variant),
            }

        return [row(variant) for variant in self._plan.rows]

    def per_user(self, user_ids: pa.ChunkedArray) -> pa.Table:
        """A row for each variant and user, with their means over the folds that test them."""

        def table(variant: Variant) -> pa.Table:
            about = self._describe(variant)
            names = {name: pa.repeat(about[name], len(self._users)) for name in ("method", "label")}
            values = dict(zip(self._metrics, self._summaries[variant].by_user.T.astype(np.float32), strict=True))
            return pa.table({"user": user_ids.take(self._users), **names, "history": self._sizes, **values})

        return pa.concat_tables(map(table, self._plan.rows))

    def _describe(self, variant: Variant) -> dict[str, Any]:
        if len(variant.choices) == 1:
            return describe(variant.method, variant.control)
        chosen = [chosen_settings(variant.choices[outcome.choice]) for outcome in self._outcomes[variant]]
        return describe(variant.method, variant.control, tuned=True) | {"tuned": chosen, "tried": len(variant.choices)}

    def _slices(self, variant: Variant) -> list[dict[str, Any]]:
        """The users in quarters by the size of their history. Equal sizes stay together."""
        edges = np.quantile(self._sizes, np.arange(1, SLICES) / SLICES, method="lower")
        quarters = np.searchsorted(edges, self._sizes)
        slices = []
        for quarter in np.unique(quarters):
            members = quarters == quarter
            name = " to ".join(dict.fromkeys(f"{size:,}" for size in np.sort(self._sizes[members])[[0, -1]]))
            means = self._summaries[variant].by_user[members].mean(axis=0)
            slices.append({"name": name, "users": int(members.sum()), **self._named(means)})
        return slices

    def _named(self, values: np.ndarray) -> dict[str, Any]:
        """By metric, with None for NaN, which JSON lacks."""
        plain = values.astype(object)
        plain[np.isnan(values)] = None
        return dict(zip(self._metrics, plain.tolist(), strict=True))
