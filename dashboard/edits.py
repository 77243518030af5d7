"""The actions that change a diary. Each answers with a change, which assets/js/diary.js stores.

They are pure, so they serve a diary in the browser and one on disk alike, and the browser may ask again.
"""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import Field

from core.errors import TasteWheelError
from core.history import changes, undoing
from core.history.document import LONGEST_NAME, THEME, Document, Effect, Patch, State, checked, free_name, to_json
from core.history.exports import Export
from core.history.merging import Outcome, merge
from core.history.personal import Personal, account, resolve
from core.settings import Settings
from core.tables.cells import tidy
from core.wording import counted
from dashboard.bringing import read_upload
from dashboard.web.page import Action
from dashboard.web.visit import Visit

Answer = dict[str, Any]
ENOUGH = 5
"""The number of films from which the wheel is offered."""
_ANOTHER_PERSON: dict[str, Any] = dict.fromkeys(["topic", "theme", "among", "tonight", "wedges", "from"])


class _Mark(Settings):
    film: str
    state: State | None = None
    rating: float | None = Field(default=None, gt=0, le=5)


class _TopicChange(Settings):
    tag: str
    effect: Effect | None = None


class _Corrections(Settings):
    films: dict[str, str | None] = Field(min_length=1)
    """The catalogue's id for each row's key. None rejects what was offered."""


class _Undo(Settings):
    step: dict[str, Any]
    start: dict[str, Any] | None = None
    """For the change that made the diary: the document that it began with."""


def mark(visit: Visit, values: dict[str, Any]) -> Answer:
    """Only values with a ``rating``, be it None, touch the stars."""
    asked, matcher = _Mark(**values), visit.model.matcher
    item, personal = visit.item(asked.film), _own_or_copy(visit)
    if asked.state == "seen" and "rating" in values:
        patch = changes.rate(personal, matcher, item, asked.rating)
        effect = f"rated {asked.rating:g}" if asked.rating else "rating cleared"
    else:
        patch = changes.mark(personal, matcher, item, asked.state)
        done = {
            "seen": f"marked as {visit.about.verb}",
            "saved": "saved for later",
            "unwanted": "will not be recommended",
        }
        effect = done[asked.state] if asked.state else _removed(personal, item)
    return _answer(visit, personal, patch, f"{matcher.film(item).title}: {effect}.")


def pick(visit: Visit, values: dict[str, Any]) -> Answer:
    """Add a film on My films, or take it out. A newcomer's first pick starts their diary."""
    if not visit.personal and (elsewhere := _open_own(visit)):
        return elsewhere
    asked, matcher = _Mark(**values), visit.model.matcher
    item, personal = visit.item(asked.film), visit.personal or _new(visit)
    entry, title = personal.entry(item), matcher.film(item).title
    if entry and entry.state == asked.state:
        return {"notice": f"{title} is already there."}
    patch = changes.mark(personal, matcher, item, asked.state)
    address = {"show": "add"} | ({} if visit.personal else _ANOTHER_PERSON)
    answer = _answer(
        visit, personal, patch, f"{title}: {'added' if asked.state else _removed(personal, item)}.", address
    )
    # The tick shows all that happened, unless a rating or an imported row went with it.
    answer["change"]["plain"] = bool(asked.state or not entry or (entry.picked and not entry.rating))
    return answer


def _removed(personal: Personal, item: int) -> str:
    entry = personal.entry(item)
    return f"removed, with your rating of {entry.rating:g}" if entry and entry.rating else "removed"


def steer_topic(visit: Visit, values: dict[str, Any]) -> Answer:
    """A ``tag`` of "theme:" and a name is a theme. Either also leaves the selection, which would hide the effect."""
    asked, personal, topics = _TopicChange(**values), _own_or_copy(visit), visit.model.topics
    name = asked.tag.removeprefix(THEME)
    knows: Callable[[str], bool]
    find: Callable[[str], int]
    if name == asked.tag:
        patch = changes.steer_topic(personal, topics, name, asked.effect)
        kind, knows, find = "topic", topics.knows, topics.find
    else:
        patch = changes.steer_theme(personal, topics, name, asked.effect)
        kind, knows, find = "theme", topics.knows_theme, topics.find_theme
    if asked.effect is None:
        return _answer(visit, personal, patch, f"“{name}” is back to normal.")
    others = [other for other in visit.address.all(kind) if knows(other) and find(other) != find(name)]
    label = f"{'Boosted' if asked.effect == 'boost' else 'Muted'} “{name}”."
    return _answer(visit, personal, patch, label, {kind: others, "wedges": None})


def correct(visit: Visit, values: dict[str, Any]) -> Answer:
    asked = _Corrections(**values).films
    personal = _own_with_rows(visit, *asked)
    items = {key: None if film is None else visit.item(film) for key, film in asked.items()}
    label = f"Confirmed {counted(len(items), 'match', 'matches')}."
    if len(items) == 1:
        [(key, item)] = items.items()
        film = "left unmatched" if item is None else f"matched to {visit.model.catalogue.dated_title(item)}"
        label = f"“{personal.document.films[key].title}” {film}."
    return _answer(visit, personal, changes.correct(personal, visit.model.matcher, items), label)


def forget(visit: Visit, values: dict[str, Any]) -> Answer:
    key = str(values.get("key"))
    personal = _own_with_rows(visit, key)
    return _answer(visit, personal, changes.forget(personal, [key]), f"“{personal.document.films[key].title}” removed.")


def bring(visit: Visit, values: dict[str, Any]) -> Answer:
    return store_export(visit, read_upload(values), values.get("into"))


def store_export(visit: Visit, export: Export, into: str | None = None) -> Answer:
    """Merge an export into the person's own diary or, ``into`` "new", make it one. A backup is always a new one."""
    if export.document:
        restored = replace(export.document, name=_free_name(visit, export.document.name))
        personal = resolve(restored, visit.model.matcher, visit.model.topics)
        answer = _answer(visit, personal, Patch(), f"Restored “{restored.name}”.", _ANOTHER_PERSON | {"show": None})
        return _to_the_wheel(answer) if len(personal.history.items) >= ENOUGH else answer
    if into != "new" and visit.personal and not visit.personal.document.sample:
        personal = visit.personal
    elif into != "new" and (elsewhere := _open_own(visit)):
        return elsewhere
    else:
        personal = _new(visit)
    patch, groups, outcomes = merge(personal, export.entries, visit.model.matcher)
    sources = " and ".join(export.sources)
    label = f"Read {counted(len(groups), 'row')} from {sources} into “{personal.document.name}”: {account(groups)}."
    shown = next((group for group in ("to confirm", "matched") if group in groups), Counter(groups).most_common()[0][0])
    address = {"show": shown, "from": None} | ({} if personal is visit.personal else _ANOTHER_PERSON)
    answer = _answer(visit, personal, patch, label + _merged(outcomes), address)
    matched = groups.count("matched")
    seen = len(personal.history.items) + min(matched, outcomes["added"])
    return _to_the_wheel(answer) if matched and seen >= ENOUGH else answer


def _to_the_wheel(answer: Answer) -> Answer:
    return {"change": answer["change"] | {"path": "/", "address": _ANOTHER_PERSON | {"show": None}}}


def _merged(outcomes: Counter[Outcome]) -> str:
    met, kept, removed = (
        outcomes["merged"] + outcomes["rating kept"],
        outcomes["rating kept"],
        outcomes["still removed"],
    )
    sentences = [
        (met, f" {met:,} merged with what was there."),
        (kept, f" Kept {counted(kept, 'rating')} as you had set {'it' if kept == 1 else 'them'} here."),
        (removed, f" Left out {counted(removed, 'title')} that you had removed."),
    ]
    return "".join(sentence for count, sentence in sentences if count)


def start(visit: Visit, values: dict[str, Any]) -> Answer:
    personal = _new(visit)
    return _answer(visit, personal, Patch(), f"Started “{personal.document.name}”.", _ANOTHER_PERSON | {"show": None})


def rename(visit: Visit, values: dict[str, Any]) -> Answer:
    if not (name := " ".join(tidy(str(values.get("name", ""))).split())[:LONGEST_NAME]):
        raise TasteWheelError("A profile needs a name.")
    return _answer(visit, own(visit), Patch(name=name), f"Renamed to “{name}”.")


def undo(visit: Visit, values: dict[str, Any]) -> Answer:
    """``values`` are an earlier change's ``undo``. A diary that is back where it began is deleted."""
    asked, personal = _Undo(**values), own(visit)
    step = checked(undoing.Step, asked.step, "The change")
    patch, left = undoing.undo(personal, step, visit.model.matcher, visit.model.topics)
    change = _change(visit, personal, patch)
    if asked.start and to_json(personal.document.patched(patch)) == asked.start:
        change = {"id": change["id"], "base": change["base"]}
    return {"change": change | {"left": left}}


def _answer(visit: Visit, personal: Personal, patch: Patch, label: str, address: dict | None = None) -> Answer:
    is_new = personal is not visit.personal
    if is_new and personal.document.sample and patch != Patch():
        label = f"{label} This is now your own copy of {visit.person.name.lower()}."
    undo = {"step": to_json(undoing.step_of(personal, patch)), "start": to_json(personal.document) if is_new else None}
    return {"change": _change(visit, personal, patch) | {"label": label, "address": address or {}, "undo": undo}}


def _change(visit: Visit, personal: Personal, patch: Patch) -> dict[str, Any]:
    """What to store under ``id``, provided that its revision is still ``base``: a patch, or a whole document."""
    document = personal.document.patched(patch)  # refuses a diary that would be over its limits
    held = visit.browser.diary
    if held is None or personal is not visit.personal:
        return {"id": secrets.token_hex(16), "base": None, "document": to_json(document)}
    content = {"document": to_json(document)} if personal.document.migrated else {"patch": to_json(patch)}
    return {"id": held.id, "base": held.revision} | content


def _open_own(visit: Visit) -> Answer | None:
    """Have the browser show the person's own diary, the one used last, and ask again."""
    shown = visit.browser.diary and visit.browser.diary.id
    others = [diary.id for diary in visit.browser.diaries if not diary.sample and diary.id != shown]
    return {"open": _ANOTHER_PERSON | {"user": None, "profile": others[0]}} if others else None


def own(visit: Visit) -> Personal:
    if visit.personal is None:
        raise TasteWheelError("That profile is no longer here.")
    return visit.personal


def _own_with_rows(visit: Visit, *keys: str) -> Personal:
    personal = own(visit)
    if not all(key in personal.found for key in keys):
        raise TasteWheelError("That row is no longer in the profile.")
    return personal


def _own_or_copy(visit: Visit) -> Personal:
    if visit.personal:
        return visit.personal
    person, model = visit.person, visit.model
    document = changes.copy_of(_free_name(visit, f"Copy of user {person.user}"), person.history, model.matcher)
    return resolve(document, model.matcher, model.topics)


def _new(visit: Visit) -> Personal:
    return resolve(Document(_free_name(visit, f"My {visit.about.nouns}")), visit.model.matcher, visit.model.topics)


def _free_name(visit: Visit, wanted: str) -> str:
    return free_name(wanted, {diary.name for diary in visit.browser.diaries})


ACTIONS: dict[str, Action] = {
    action.__name__: action for action in (mark, pick, steer_topic, correct, forget, bring, start, rename, undo)
}
