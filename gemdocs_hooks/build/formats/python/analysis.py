"""The parts that read one package, put together. Each remembers what it has worked out."""

from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.python.attached_docs import AttachedDocs
from gemdocs_hooks.build.formats.python.class_facts import Classes
from gemdocs_hooks.build.formats.python.class_openness import ClassOpenness
from gemdocs_hooks.build.formats.python.data_rules import DATA_RULES
from gemdocs_hooks.build.formats.python.decorators import Decorators
from gemdocs_hooks.build.formats.python.definitions import Function, last_name
from gemdocs_hooks.build.formats.python.deprecations import Deprecations
from gemdocs_hooks.build.formats.python.loading import Loader, are_stubs_vouched_for
from gemdocs_hooks.build.formats.python.logic_rules import LOGIC_RULES
from gemdocs_hooks.build.formats.python.module_facts import ModuleFacts
from gemdocs_hooks.build.formats.python.notices import Notices
from gemdocs_hooks.build.formats.python.patches import Patches
from gemdocs_hooks.build.formats.python.value_types import ValueTypes
from gemdocs_hooks.build.formats.python.values import Evaluator
from gemdocs_hooks.build.formats.python.wrappers import Wrappers


class Analysis:
    def __init__(self, request: SymbolRequest) -> None:
        self.loader = Loader(request)
        self.patches = Patches(self.loader)
        evaluator = Evaluator(self.loader, DATA_RULES | LOGIC_RULES)
        self.resolver = evaluator.resolver
        self.decorators = Decorators(self.resolver)
        self.wrappers = Wrappers(self.resolver, self.decorators)
        self.modules = ModuleFacts(evaluator, self.decorators, self.patches.targets)
        self.classes = Classes(self.resolver)
        self.openness = ClassOpenness(evaluator, self.classes, self.decorators, self.patches)
        self.deprecations = Deprecations(evaluator, self.decorators)
        self.docs = AttachedDocs(evaluator, self.decorators, self.patches.docs)
        self.types = ValueTypes(self.resolver)

    def undeclared_keywords(self, function: Function, notices: Notices) -> list[str] | None:
        """Those that a call may name beside the function's own. None if that may be any."""
        scope = function.scope
        if function.is_doubtful:
            return None
        if scope.file.endswith(".pyi") and not are_stubs_vouched_for(scope.module):
            return None
        keywords = []
        for node in function.decorators:
            added = (
                [] if node in notices.understood else self.wrappers.keywords_added_by(node, scope)
            )
            if added is None:
                return None
            keywords += added
        return keywords

    def keeps_result(self, function: Function) -> bool:
        """Whether a call gives what the function's annotation says, whatever decorates it."""
        if function.is_uncertain and not _has_twin_with_same_result(function):
            return False
        for node in function.decorators:
            if "dispatch" in last_name(node):
                return False  # its arguments may bring an implementation of their own
            if self.decorators.keeps_type(node, function.scope):
                continue
            if not self.decorators.keeps_keywords(node, function.scope):
                source = self.decorators.source(node, function.scope) or ""
                if "wraps(" not in source or "contextmanager" in source:
                    return False
        return True


def _has_twin_with_same_result(function: Function) -> bool:
    """As where one branch defines it for type checkers, and the other for use."""
    twin = function.rival
    if not isinstance(twin, Function) or twin.rival or twin.is_async != function.is_async:
        return False
    return bool(twin.text.returns) and twin.text.returns == function.text.returns
