"""Gathers leads, notes the signs that each holds the remedy, and puts them in order by those."""

from math import log

from gemdocs_hooks.code.likeness import MissingName, style_of
from gemdocs_hooks.core.symbols import Symbol, words_of
from gemdocs_hooks.search.explanations import wording
from gemdocs_hooks.search.explanations.inquiry import Inquiry
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.throwing import Thrower
from gemdocs_hooks.search.explanations.weights import WEIGHTS

LONGEST_TEXT = 600
FULL_FIT = 12.0
_OF_SWITCHES = {
    "allow", "ignore", "skip", "strict", "check", "verify", "validate", "relax", "force", "errors",
    "handle", "silent", "safe", "raise", "throw", "disable", "enable", "enforce", "max", "limit",
    "tolerance", "unknown", "invalid", "missing", "default", "fallback", "only", "auto",
}  # fmt: skip
_MATCHES = ("text fits", "text covers", "name fits", "meaning", "keywords", "has the code's words")
_SETTINGS = ("parameter", "property")
_CALLABLE = ("function", "method", "class")


class Scales:
    def __init__(self, inquiry: Inquiry, matcher: Matcher, thrower: Thrower) -> None:
        failure = inquiry.scene.failure
        self._inquiry = inquiry
        self._matcher = matcher
        self._thrower = thrower
        self._missing = MissingName(inquiry.missing) if inquiry.missing else None
        self._trouble = inquiry.trouble
        self._said = set(wording.said_in(failure))
        self._keywords = set(wording.keywords_in(inquiry.scene.statement))
        self._in_statement = set(wording.names_in(inquiry.scene.statement))
        self._in_file = set(wording.names_in(inquiry.scene.text))
        subject = inquiry.called or inquiry.holder
        self._steps = set(subject.name.split(".")) if subject else set()
        self._leads: dict[str, Lead] = {}
        self._scores: dict[str, float] = {}

    def add(self, way: str, leads: list[Lead]) -> None:
        """Each gains by the way that found it, and by being among its first."""
        for place, found in enumerate(leads):
            lead = self._leads.get(found.key)
            if not lead:
                lead = self._leads[found.key] = found
                self._note(lead, self._own_signs(lead))
            if way not in lead.signs:
                self._note(lead, {way: 1.0, f"{way}, first": 1 / (1 + place)})

    def in_order(self) -> list[Lead]:
        keys = sorted(self._scores, key=self._scores.__getitem__, reverse=True)
        return [self._leads[key] for key in keys]

    def _note(self, lead: Lead, signs: dict[str, float]) -> None:
        lead.signs |= signs
        score = self._scores.get(lead.key, 0.0)
        for sign, value in signs.items():
            if value and sign in WEIGHTS:
                score += value * WEIGHTS[sign][self._trouble]
        self._scores[lead.key] = score

    def _own_signs(self, lead: Lead) -> dict[str, float]:
        signs = {f"is a {lead.kind}": 1.0} | self._of_text(lead)
        signs |= self._of_place(lead)
        if lead.is_symbol or lead.kind == "parameter":
            signs |= self._of_name(lead)
            signs |= self._of_successor(lead, self._missing) if self._missing else {}
        if lead.symbol and not lead.is_symbol:
            signs |= self._of_owner(lead, lead.symbol)
        if lead.kind == "guide":
            signs |= self._of_guide(lead)
        if not lead.is_symbol or "has no doc" in signs:
            group = "a bare name" if "has no doc" in signs else f"a {lead.kind}"
            signs |= {f"{sign}, for {group}": signs[sign] for sign in _MATCHES if sign in signs}
        return signs

    def _of_owner(self, lead: Lead, owner: Symbol) -> dict[str, float]:
        return {
            "its owner is in the statement": owner.last_name in self._in_statement,
            "its owner is in the file": owner.last_name in self._in_file,
            "is given": lead.name in self._keywords,
            "is required": ":" in lead.declaration and not any(map(lead.declaration.count, "=?")),
        }

    def _of_guide(self, lead: Lead) -> dict[str, float]:
        return {
            "title fits": min(self._matcher.fit(lead.name) / FULL_FIT, 1.0),
            "opens its page": bool(lead.place and not lead.place[1].page_place),
            "tells of changes": bool(lead.place and lead.place[1].is_minor),
        }

    def _of_text(self, lead: Lead) -> dict[str, float]:
        text = (lead.opening or lead.details)[:LONGEST_TEXT].lower()
        if not text:
            return {"has no doc": 1.0}
        fit = self._matcher.fit(text)
        called = self._inquiry.called
        is_another = called and lead.symbol is not called
        return {
            "text fits": min(fit / FULL_FIT, 1.0),
            "text covers": fit / self._matcher.whole,
            "length": len(text) / LONGEST_TEXT,
            "names the call": bool(called and is_another and called.last_name.lower() in text),
        }

    def _of_place(self, lead: Lead) -> dict[str, float]:
        if not lead.place:
            return {}
        id, card = lead.place
        return {
            "keywords": self._matcher.keywords(id),
            "meaning": self._matcher.meaning(card),
            "popularity": log(1 + card.popularity) / 4 if lead.is_symbol else 0.0,
            "has the code's words": self._matcher.in_code(card),
            "depth": card.depth / 4,
            "quotes the message": self._matcher.quoted_in(card),
        }

    def _of_name(self, lead: Lead) -> dict[str, float]:
        name = lead.last_name
        words = words_of(name)
        message = self._inquiry.scene.failure.message
        call = self._inquiry.call
        steps = set(lead.symbol.name.split(".")[:-1]) if lead.symbol else set()
        return {
            "name fits": min(self._matcher.fit(" ".join(words)) / FULL_FIT, 1.0),
            "is said": name in self._said,
            "is said as code": name in self._said and wording.is_written_as_code(name, message),
            "is pointed at": bool(call and name == call.faulty_option),
            "is in the file": name in self._in_file,
            "is in the statement": name in self._in_statement,
            "is tested": name in self._thrower.tested,
            "is near the raise": name in self._thrower.nearby,
            "is a switch": lead.kind in _SETTINGS and not _OF_SWITCHES.isdisjoint(words),
            "is an error": name.endswith(("Error", "Exception", "Warning")),
            "takes the rest": name in ("args", "kwargs", "kw", "kwds", "options"),
            "words in its name": min(len(words), 6) / 4,
            "is far off": min(len(steps - self._steps), 4) / 2,
        }

    def _of_successor(self, lead: Lead, missing: MissingName) -> dict[str, float]:
        is_called = f"{missing.name}(" in self._inquiry.scene.statement
        taken = lead.symbol.parameters if lead.symbol and lead.is_symbol else None
        given = self._keywords.intersection(taken or ())
        return {
            "is alike": min(missing.likeness(lead.last_name), 1.0),
            "has its style": style_of(lead.last_name) == missing.style,
            "cannot be called": is_called and lead.kind not in _CALLABLE,
            "takes its keywords": min(len(given), 3) / 2,
        }
