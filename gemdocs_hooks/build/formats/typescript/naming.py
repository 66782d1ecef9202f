"""Gives each entity that is reached one name, and keeps the list of those still to describe.

What can be imported is named as people import it. The rest is named as JSDoc names what is inner
to a module: `ai~CallSettings`. A name that is taken gets a number: `ai~Options~2`.
"""

import re
from collections import deque
from dataclasses import dataclass

from gemdocs_hooks.build.formats.typescript.scopes import Entity

MOST_NAME = 300
_BUNDLERS_NUMBER = re.compile(r"\$\d+$")


@dataclass(slots=True)
class Place:
    entity: Entity
    name: str
    is_public: bool
    distance: int
    """How many signatures lie between it and something that can be imported."""
    prefix: str
    """What its members' names start with. An inner type lends its members to its first user."""
    is_member: bool = False
    is_described: bool = False


class Naming:
    def __init__(self, package: str) -> None:
        self.package = package
        self.places: dict[Entity, Place] = {}
        self.waiting: deque[Place] = deque()
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        wanted = wanted[:MOST_NAME]
        count = self._uses.get(wanted, 0) + 1
        self._uses[wanted] = count
        return wanted if count == 1 else self.claim(f"{wanted}~{count}")

    def exported(self, entity: Entity, wanted: str) -> Place:
        if entity not in self.places:
            name = self.claim(wanted)
            self.waiting.append(self._add(Place(entity, name, name == wanted, 0, name)))
        return self.places[entity]

    def inner(self, entity: Entity, distance: int, prefix: str = "") -> Place:
        """A type that a signature mentions, or with a `prefix`, that a name is declared to be."""
        if entity in self.places:
            return self._brought_nearer(self.places[entity], distance, prefix)
        declared = _BUNDLERS_NUMBER.sub("", entity.name)
        name = self.claim(f"{self.package}~{declared}" if declared else f"{prefix}~")
        place = self._add(Place(entity, name, False, distance, prefix or name))
        if prefix:
            self.waiting.appendleft(place)
        else:
            self.waiting.append(place)
        return place

    def member(self, entity: Entity, owner: Place, is_public: bool) -> Place:
        wanted = f"{owner.prefix}.{entity.name}"
        if wanted in self._uses:
            # It repeats an overload's options, or what an heir or the module says under that name.
            is_public = is_public and owner.is_public and owner.prefix != owner.name
            wanted = f"{owner.name}.{entity.name}"
        name = self.claim(wanted)
        place = Place(entity, name, is_public, owner.distance, name, is_member=True)
        self.waiting.appendleft(self._add(place))
        return place

    def _brought_nearer(self, place: Place, distance: int, prefix: str) -> Place:
        if distance < place.distance and not place.is_described:
            place.distance = distance
            place.prefix = prefix or place.prefix
        return place

    def _add(self, place: Place) -> Place:
        self.places[place.entity] = place
        return place
