"""Writes a formula once, as TeX where the page has that. Pages hold it in up to three forms."""

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

_PATTERNS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "root({}, {})",
}


def rewrite(main: Element) -> None:
    for script in list(main.iter("script")):
        if script.get("type", "").startswith("math/tex"):
            elements.replace(script, "span", f"${elements.words_in(script)}$")
    for formula in list(main.iter("math")):
        elements.replace(_with_its_picture(formula), "span", _text(formula))


def _with_its_picture(formula: Element) -> Element:
    """KaTeX and MathJax draw a formula beside its MathML."""
    for holder in formula.iterancestors("span", "mjx-container"):
        if holder.tag == "mjx-container" or "katex" in elements.classes(holder):
            return holder
    return formula


def _text(formula: Element) -> str:
    for annotation in formula.iter("annotation"):
        if annotation.get("encoding") == "application/x-tex":
            return f"${elements.words_in(annotation)}$"
    return formula.get("alttext") or _spelt_out(formula)


def _spelt_out(element: Element) -> str:
    if not len(element):
        return elements.words_in(element)
    terms = [_spelt_out(child) for child in element]
    if element.tag == "msqrt":
        return f"sqrt({''.join(terms)})"
    pattern = _PATTERNS.get(elements.tag_of(element), "")
    if pattern.count("{}") != len(terms):
        return "".join(terms)
    return pattern.format(*(term if term.isalnum() else f"({term})" for term in terms))
