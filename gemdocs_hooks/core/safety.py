"""Keeps control characters and secrets out of what we print, store or hand to other programs."""

import os

_HIDDEN_RANGES = (
    (0x00, 0x08),  # controls, except tab and line feed
    (0x0B, 0x1F),
    (0x7F, 0x9F),
    (0x061C, 0x061C),  # Arabic letter mark
    (0x200B, 0x200B),  # zero-width space; the joiners after it are needed by scripts and emoji
    (0x200E, 0x200F),  # bidirectional controls
    (0x202A, 0x202E),
    (0x2060, 0x2069),
    (0xFEFF, 0xFEFF),
    (0xE0000, 0xE007F),  # tags
)
_HIDDEN = "".join(f"{chr(first)}-{chr(last)}" for first, last in _HIDDEN_RANGES)
_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_SECRET_WORDS = ("TOKEN", "KEY", "SECRET", "PASS", "CREDENTIAL", "AUTH", "COOKIE", "_PAT_", "_PWD_")


def visible(text: str) -> str:
    """The text without terminal escapes and invisible characters. CRLF becomes LF."""
    import re

    return re.sub(f"{_ESCAPES}|[{_HIDDEN}\ud800-\udfff]", "", text)


def without_passwords(text: str) -> str:
    """The text with the user name and password taken out of every URL in it."""
    import re

    return re.sub(r"(?<=://)[^/\s\"]*@", "", text)


def child_environment(*needed: str) -> dict[str, str]:
    """Our environment without secrets, but for the `needed`: starts of names, or `NAME=`."""
    return {
        name: value
        for name, value in os.environ.items()
        if f"{name.upper()}=".startswith(needed) or not _is_secret(name.upper(), value)
    }


def _is_secret(name: str, value: str) -> bool:
    """By its name, or as a URL with a login. Whatever uses the network needs the proxy's."""
    has_login = "@" in value.partition("://")[2].partition("/")[0] and not name.endswith("_PROXY")
    return has_login or any(word in f"{name}_" for word in _SECRET_WORDS)
