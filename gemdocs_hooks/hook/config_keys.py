"""The keys in a piece of configuration. A fragment will do."""

MOST_KEYS = 200
DEEPEST_KEY = 16


def keys_in(text: str) -> list[str]:
    """Those of JSON, as dotted paths, or else of TOML or YAML."""
    keys = _json_keys(text)
    for line in text.splitlines():
        key = line.replace("=", ":").partition(":")[0].strip()
        if key.isidentifier() and key != line.strip():
            keys.append(key)
    return list(dict.fromkeys(keys))[:MOST_KEYS]


def _json_keys(text: str) -> list[str]:
    keys = []
    parents: list[str] = []
    parts = text.replace('\\"', "").split('"')
    for string, after in zip(parts[1::2], parts[2::2], strict=False):
        is_key = after.lstrip().startswith(":")
        if is_key and len(parents) < DEEPEST_KEY:
            keys.append(".".join([*filter(None, parents), string]))
        for bracket in after:
            if bracket == "{":
                parents.append(string if is_key else "")
                is_key = False
            elif bracket == "}":
                del parents[-1:]
    return keys
