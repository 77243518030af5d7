"""A visit in Compare's held-out mode."""

from dataclasses import dataclass, replace

from scipy.sparse import csr_array
from werkzeug.utils import cached_property

from core.evaluate.held_out import HeldOut
from core.profile.wheel import Wheel
from core.recommend.fitted.engine import Engine
from dashboard.web.person import Person
from dashboard.web.visit import Visit


@dataclass(kw_only=True)
class TrainingVisit(Visit):
    """A visit whose person has seen only their training ratings. Its wheel and its cards follow from that."""

    trained: Person
    engine: Engine
    test: csr_array
    """One row: the person's held-out ratings."""

    @cached_property
    def person(self) -> Person:
        return self.trained

    @cached_property
    def wheel(self) -> Wheel:
        """Most people's taste, against which it is drawn, comes from the training ratings too."""
        return self.model.wheel(self.trained.history, self.profile_settings, self.trained.edits, self.engine)


def training_visit(visit: Visit, fold: HeldOut) -> TrainingVisit:
    """The visit of one of the data set's users, without their held-out ratings."""
    assert visit.person.user is not None
    row = visit.model.catalogue.user_row(visit.person.user)
    person = replace(visit.person, history=fold.history(row))
    training = TrainingVisit(
        visit.site, visit.model, visit.browser, visit.notices, trained=person, engine=fold.engine, test=fold.test[[row]]
    )
    training.address = visit.address  # which collects the corrections
    return training
