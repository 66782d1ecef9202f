"""What a Python symbol proves: its keywords, that its names are all known, its deprecation."""

import pytest

from tests.support.python_symbols import Library


@pytest.fixture
def module(tmp_path):
    return lambda source, **files: Library(
        tmp_path, {"kiln/__init__.py": source} | {f"kiln/{n}.py": text for n, text in files.items()}
    )


WRAPPER = "def wrap(f):\n  def inner(*a, **k):\n    {}\n    return f(*a, **k)\n  return inner\n"
KEYWORDS = {
    "def f(a, *rest, b=1): ...": ["a", "b"],
    "def f(a, **others): print(others)": None,
    "def g(b): ...\ndef f(a, **k):\n  k.pop('c', 0)\n  return g(**k)": ["a", "c", "b"],
    "class A:\n  def __init__(self, a): ...\n"
    "class f:\n  kind = A\n  def __init__(self, **k):\n    self.kind(**k)": None,
    "def g(b): ...\ndef f(g, **k):\n  return g(**k)": None,
    "class B:\n  def __init__(self, b): ...\n"
    "class f(B):\n  def __init__(self, a, **k):\n    super().__init__(**k)": ["a", "b"],
    WRAPPER.format("pass") + "@wrap\ndef f(a): ...": ["a"],
    WRAPPER.format("k.pop('b')") + "@wrap\ndef f(a): ...": ["a", "b"],
    "OLD = ['b']\n" + WRAPPER.format("fix(k, OLD)") + "@wrap('c')\ndef f(a): ...": ["a", "b", "c"],
    WRAPPER.format("k = {n: k[n] for n in k if known(n)}") + "@wrap\ndef f(a): ...": None,
    WRAPPER.format("k = {snake(n): k[n] for n in k}") + "@wrap\ndef f(a): ...": None,
    WRAPPER.format("for n in list(k): del k[n]") + "@wrap\ndef f(a): ...": None,
    "def wrap(f):\n  def inner(*a, **k):\n    return f(*a)\n  return inner\n"
    "@wrap\ndef f(a): ...": None,
    "def f(a, **k):\n  k.pop('b', 0)\n  if k:\n    raise TypeError(k)": ["a", "b"],
    "def f(a, **k):\n  take(k)\n  if k:\n    raise TypeError(k)": None,
    "def f(a, **k):\n  if a:\n    return 1\n  if k:\n    raise TypeError(k)": None,
    "class _A: ...\nclass _B:\n  def f(self, a): ...\nclass _C(_A, _B): ...\n"
    "_main = _C()\nf = _main.f": ["a"],
    "class f:\n  def __new__(cls, **k):\n    return object.__new__(cls)\n"
    "  def __init__(self, a): ...": ["a"],
    "class f:\n  def __new__(cls, **k):\n    return Other(**k)\n  def __init__(self, a): ...": None,
    WRAPPER.format("pass") + "class M(type):\n  def __init__(cls, *a):\n"
    "    cls.__init__ = wrap(cls.__init__)\n"
    "class f(metaclass=M):\n  def __init__(self, a): ...": ["a"],
    "def task(run):\n  return Task(run)\n@task\ndef f(a): ...": None,
    "def mark(run):\n  return cast(F, run)\n@mark\ndef f(a): ...": ["a"],
    "from absent import wrap\n@wrap\ndef f(a): ...": None,
    "import sys\nif sys.platform:\n  def f(a): ...\nelse:\n  def f(b): ...": None,
    "class M(type):\n  def __call__(cls, **k): ...\n"
    "class f(metaclass=M):\n  def __init__(self, a): ...": None,
}


@pytest.mark.parametrize(("source", "keywords"), KEYWORDS.items())
def test_keywords_are_listed_only_when_they_are_all(module, source, keywords):
    assert module(source).symbols["kiln.f"].parameters == keywords


MODULES = {
    "x = 1": True,
    "for name in ('a', 'b'):\n  globals()[name] = 1": True,
    "def __getattr__(name):\n  if name == 'a':\n    return 1\n  raise AttributeError(name)": True,
    "import logging\nlog = logging.getLogger(__name__)": True,
    "def __getattr__(name):\n  return make(name)": False,
    "def __getattr__(n):\n  if n.startswith('a'):\n    return 1\n  raise AttributeError": False,
    "T = {'a': 1}\ndef add(k):\n  T[k] = 1\ndef __getattr__(name):\n  return T[name]": False,
    "def attach(names):\n  def get(name):\n    if name in names:\n      return 1\n"
    "    raise AttributeError\n  return get, 0\n__getattr__, __dir__ = attach(['a'])": True,
    "__getattr__, __dir__ = attach(['a'])": False,
    "__getattr__, __dir__ = attach_stub(__name__, __file__)": False,
    "_SEEN = {}\ndef __getattr__(name):\n  if name in _SEEN:\n    return _SEEN[name]\n"
    "  raise AttributeError": True,
    "def rename(names):\n  for one in names.values():\n    one.__module__ = 'a'\n"
    "rename(globals())": True,
    "class M(ModuleType):\n  a = 1\nsys.modules[__name__].__class__ = M": True,
    "class M(ModuleType):\n  def __getattr__(self, n): ...\n"
    "sys.modules[__name__].__class__ = M": False,
    "import sys\nsys.modules['sqlite3'] = other": True,
    "import sys\nsys.modules['kiln'] = other": False,
    "from absent import *": False,
    "globals().update(made())": False,
    "def fill(m):\n  setattr(m, input(), 1)\nfill(current_module())": False,
    "def fill():\n  sys._getframe(1).f_globals[input()] = 1\nfill()": False,
    "def add(name):\n  globals()[name] = 1": False,
    "import sys\nsys.modules[__name__] = Lazy()": False,
    "import sys\ndef add(m):\n  setattr(sys.modules[m], input(), 1)\nadd(__name__)": False,
}


@pytest.mark.parametrize(("source", "is_closed"), MODULES.items())
def test_a_module_is_closed_only_if_its_names_are_known(module, source, is_closed):
    assert module(source).is_closed("kiln") == is_closed


def test_a_module_that_loads_its_stub_has_the_stubs_names(tmp_path):
    files = {
        "kiln/__init__.py": "__getattr__, __dir__ = lazy.attach_stub(__name__, __file__)",
        "kiln/__init__.pyi": "from ._core import fire",
        "kiln/_core.py": "def fire(heat): ...",
    }
    library = Library(tmp_path, files)
    assert library.public() == {"kiln", "kiln.fire"}
    assert library.is_closed("kiln")


METACLASS = (
    "class M(type):\n  def __new__(cls, name, bases, body):\n    {}\n"
    "    return super().__new__(cls, name, bases, body)\nclass C(metaclass=M):\n  a = 1"
)
CLASSES = {
    "class C(dict):\n  def __init__(self):\n    self.a = 1": True,
    "class Protocol:\n  a = 1\nclass C(Protocol): ...": True,
    "class C:\n  def __getattr__(self, name):\n    return self.inner(name)": False,
    "class C:\n  def __new__(cls, a):\n    return type('D', (cls, a), {})()": False,
    "class C:\n  def __new__(cls, a):\n    return Other(a)": False,
    "class C:\n  a = 1\n  def __new__(cls):\n    return super().__new__(cls)": True,
    "class Dummy: ...\ntry:\n  from absent import Base\nexcept ImportError:\n  Base = Dummy\n"
    "class C(Base): ...": False,
    "from absent import Base\nclass C(Base): ...": False,
    "class C:\n  def __init__(self, **k):\n    self.__dict__.update(k)": False,
    METACLASS.format("seen[name] = body['_a'] = 1"): True,
    METACLASS.format("body[name] = 1"): False,
    METACLASS.format("fill(body)\n    seen[name] = 1"): False,
    "class C: ...\nfor name in made():\n  setattr(C, name, 1)": False,
    "def add(cls):\n  setattr(cls, input(), 1)\n@add\nclass C: ...": False,
}


@pytest.mark.parametrize(("source", "is_closed"), CLASSES.items())
def test_a_class_is_closed_only_if_its_members_are_known(module, source, is_closed):
    library = module(source)
    assert library.is_closed("kiln.C") == is_closed
    assert not is_closed or "a" in library.table.members(library.table.get("kiln.C"))


def test_getattr_tables_give_lazy_deprecated_and_removed_names(module):
    library = module(
        """
        from importlib import import_module
        from ._old import refusing
        LAZY = {"Kiln": "._core"}
        RENAMED = {"Oven": "Kiln"}
        _refuse = refusing(__name__)
        def __getattr__(name):
            if name in RENAMED:
                warn(f"{name} is now {RENAMED[name]}.", DeprecationWarning)
                name = RENAMED[name]
            if (place := LAZY.get(name)) is None:
                return _refuse(name)
            return getattr(import_module(place, __package__), name)
        """,
        _core="class Kiln: ...",
        _old="""
        GONE = {"kiln:bake": "Use %s." % "fire"}
        def refusing(module):
            def refuse(name):
                if f"{module}:{name}" in GONE:
                    raise ImportError(GONE[f"{module}:{name}"])
                raise AttributeError(f"no {name}")
            return refuse
        """,
    )
    assert library.symbols["kiln.Kiln"].kind == "class"
    assert library.symbols["kiln.Oven"].deprecation == "Oven is now Kiln."
    assert library.symbols["kiln"].removed_members == {"bake": "Use fire."}
    assert library.is_closed("kiln")


DEPRECATIONS = {
    '@deprecated("Use g.")\ndef f(): ...': "Deprecated. Use g.",
    '@deprecated("1.2", alternative="g")\nclass f: ...': "Deprecated since 1.2. Use `g` instead.",
    'def f():\n  text = "Call g."\n  warnings.warn(text, DeprecationWarning)': "Call g.",
    'def f():\n  """Fire.\n\n  .. deprecated:: 2\n     Use :func:`g`.\n  """': (
        "Deprecated since version 2: Use `g`."
    ),
    '@deprecated("deprecated")\ndef f(): ...': "Deprecated.",
    'f = deprecated_alias("f", "g")': "Deprecated. Use `g` instead.",
    'def f(a):\n  if a < 0:\n    warnings.warn("No more.", DeprecationWarning)': "",
    'def f(a):\n  if a: return\n  warnings.warn("No more.", DeprecationWarning)': "",
    'def f():\n  warnings.warn("It may be slow.", FutureWarning)': "",
    'def f(a):\n  """Fire.\n\n  .. deprecated:: 2\n     Passing a list is deprecated.\n  """': "",
    'def f():\n  """Fire.\n\n  a\n    Old.\n\n    .. deprecated:: 2\n  """': "",
    'def f():\n  """Replaces the deprecated g."""': "",
    '@overload\n@deprecated("No.")\ndef f(a): ...\n@overload\ndef f(): ...\ndef f(a=0): ...': "",
    WRAPPER.format("warn('Use g.', DeprecationWarning)") + "@wrap\ndef f(): ...": "Use g.",
    WRAPPER.format("if a: warn('Use g.', DeprecationWarning)") + "@wrap\ndef f(): ...": "",
    WRAPPER.format("warn('It is new.', FutureWarning)") + "@wrap\ndef f(): ...": "",
    'def f():\n  """Fire."""\n  raise TypeError("f was removed.")': "f was removed.",
    'def f():\n  raise TypeError("The file was removed.")': "",
    "def deprecate(table):\n  sys._getframe(1).f_globals.update(table)\n"
    "deprecate({'f': 'kiln.g'})": "Use `kiln.g` instead.",
    "def deprecate(table):\n  sys._getframe(1).f_globals.update(table)\n"
    "deprecate({'f': '.legacy.old'})": "Deprecated.",
    'def f():\n  note_deprecation("Call g in its place.")': "Deprecated. Call g in its place.",
    "@expiring('f() is deprecated, use g.')\ndef f(): ...": "f() is deprecated, use g.",
    "@expiring('f is deprecated for lists.')\ndef f(): ...": "",
    "@deprecate_positional_args\ndef f(a): ...": "",
}


@pytest.mark.parametrize(("source", "notice"), DEPRECATIONS.items())
def test_what_is_deprecated_and_what_only_mentions_it(module, source, notice):
    assert module(source).symbols["kiln.f"].deprecation == notice


def test_deprecated_and_removed_parameters(module):
    fire = module('''
        @rename_parameter("1.0", "temp", "heat")
        def fire(heat, cone=None, fast=False, speed=1, hours=1, **others):
            """Fire.

            Args:
                fast: Deprecated, use `speed`.
            """
            if cone is not None:
                warnings.warn("cone is going", DeprecationWarning)
            if hours > 9:
                warnings.warn("hours above 9 are deprecated", DeprecationWarning)
            if "fuel" in others:
                raise TypeError("fuel was removed")
    ''').symbols["kiln.fire"]
    assert fire.deprecated_parameters == {
        "fast": "Deprecated, use `speed`.",
        "temp": "Deprecated. Use `heat` instead.",
        "cone": "cone is going",
    }
    assert fire.removed_parameters == {"fuel": "fuel was removed"}


def test_a_wrapper_or_a_default_deprecates_a_parameter(module):
    warning = "if k.pop('temp', None): warn('temp is now heat', DeprecationWarning)"
    source = WRAPPER.format(warning) + "@wrap\ndef fire(heat, cone='deprecated'): ..."
    told = module(source).symbols["kiln.fire"].deprecated_parameters
    assert told == {"temp": "temp is now heat", "cone": "Deprecated."}
