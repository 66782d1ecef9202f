"""Files of every kind. A mistake is (kind, content, line, words that its message must hold)."""

import json

PLACES = {
    "settings": ".gemini/settings.json",
    "extension": "ext/gemini-extension.json",
    "hooks": "ext/hooks/hooks.json",
    "command": ".gemini/commands/git/review.toml",
    "policy": ".gemini/policies/rules.toml",
    "skill": ".gemini/skills/pdf/SKILL.md",
    "agent": ".gemini/agents/helper.md",
}


def place(root, kind, content=None):
    path = root / PLACES[kind]
    path.parent.mkdir(parents=True, exist_ok=True)
    if kind == "hooks":
        place(root, "extension", manifest())
    if content is None:
        path.unlink(missing_ok=True)
    else:
        path.write_bytes(content.encode())
    return path


def manifest(**keys):
    return json.dumps({"name": "ext", "version": "1.0.0"} | keys)


def server(**keys):
    return json.dumps({"mcpServers": {"db": {"command": "node"} | keys}})


def hooks(event="BeforeTool", matcher="*", **keys):
    hook = {"type": "command", "command": "./check.sh"} | keys
    return json.dumps({"hooks": {event: [{"matcher": matcher, "hooks": [hook]}]}})


def rule(extra="", tool='"run_shell_command"', decision='"deny"', priority="100"):
    return f"[[rule]]\ntoolName = {tool}\ndecision = {decision}\npriority = {priority}\n{extra}\n"


def front(extra="", name="helper", description="Helps"):
    return f"---\nname: {name}\ndescription: {description}\n{extra}\n---\nBody\n"


def remote(extra=""):
    return front(f"kind: remote\nagent_card_url: https://example.com/card\n{extra}")


VALID = [
    ("settings", "{}"),
    ("settings", '// note\n{"ui": {"theme": "a//b,]"} /* , } */}'),
    ("settings", '{"$schema": "x", "_comment": "y", "ui": {"//": "NaN"}}'),
    ("settings", '{"general": {"vimMode": "TRUE", "maxAttempts": " 8 "}}'),
    ("settings", '{"general": {"vimMode": "${VIM:-true}", "disableAutoUpdate": true}}'),
    ("settings", '{"tools": {"approvalMode": "plan", "sandbox": {"command": "docker"}}}'),
    ("settings", '{"telemetry": false, "context": {"fileName": ["A.md", "設定.md"]}}'),
    ("settings", '{"modelConfigs": {"customAliases": {"mine": {"anything": 1}}}}'),
    ("settings", '{"ui": {"theme": "a"}, "ui": {"theme": "b"}}'),
    ("settings", '{"mcpServers": {"from-extension": {"excludeTools": ["x"]}}}'),
    ("settings", server(env={"ANY": "$X"}, oauth={"whatever": 1}, timeout=5)),
    ("settings", hooks(env={"A": "b"}, timeout=30, matcher="Bash")),
    ("settings", hooks("SessionStart", "startup")),
    ("settings", hooks(command='"$GEMINI_PROJECT_DIR"/a.sh ${CLAUDE_PLUGIN_ROOT:-.}')),
    ("settings", hooks(command="$extensionPath/a.sh", env={"extensionPath": "/opt"})),
    ("hooks", hooks(command="sh ${extensionPath}/a.sh ${workspacePath}")),
    ("extension", manifest(author={"name": "x"}, icon="a.png", apiVersion=1, version=2)),
    ("extension", manifest(mcpServers={"s": {"command": "x", "env": {"PORT": 80}}})),
    ("extension", manifest(settings=[{"name": "Key", "envVar": "K", "sensitive": True}])),
    ("hooks", hooks(matcher="^(write_file|mcp_.*)$", name="n", description="d")),
    ("hooks", hooks(matcher=None)),
    ("hooks", '{"description": "x", "hooks": {}}'),
    ("command", 'name = "x"\ntags = ["a", "b"]\nprompt = """\n!{echo {a}} "q" {{args}}\n"""'),
    ("command", "prompt = '''C:\\dir $ARGUMENTS'''\ndescription = \"ends \\\"\""),
    ("policy", "# nothing yet\n"),
    ("policy", rule('commandPrefix = ["git", "npm"]\ndeny_message = "no"\ndescription = "x"')),
    ("policy", rule('argsPattern = \'"file_path":"[^"(]*\\.env"\'', tool='["replace", "*"]')),
    ("policy", rule('mcpName = "jira"\nmodes = ["autoEdit"]', tool='"search_issues"')),
    ("policy", rule(tool='"codebase_investigator"', priority="0")),
    ("policy", rule("commandRegex = 'git (push|pull) .*'")),
    ("policy", rule("toolAnnotations = { readOnlyHint = true }")),
    ("policy", rule("toolAnnotations = { readOnlyHint = true, }")),
    ("skill", front("allowed-tools: [Bash\nlicense: MIT", "Any Name", "Use when: asked")),
    ("skill", '---\n{"name": "a", "description": "b"}\n---\n'),
    ("agent", front("tools:\n  - read_file\n  - search_file_content\n  - mcp_git_*\n  - '*'")),
    ("agent", front("max_turns: 10.0\ntemperature: .5", "no", ">\n  Long: text\n  here")),
    ("agent", front("mcp_servers:\n  db:\n    command: node\n    args: [a.js]")),
    ("agent", front("model:\tinherit")),
    ("agent", remote("auth:\n  type: http\n  scheme: Bearer\n  token: $T")),
    ("agent", "---\n- name: a\n  agent_card_url: https://example.com/a\n---\n"),
]

# The host's loader complains about these, or drops them.
REFUSED = [
    ("settings", '{\n"ui": {\n"theme": "a",\n}\n}', 3, "trailing comma"),
    ("settings", '{"a": [1,\n// x\n]}', 1, "trailing comma"),
    ("settings", "\ufeff{}", 1, "BOM"),
    ("settings", "\n", 1, "empty"),
    ("settings", "[]", 1, "JSON object"),
    ("settings", "{\n'ui': {}}", 2, "double quotes"),
    ("settings", "{ui: {}}", 1, "unquoted"),
    ("settings", '{"ui": {}\n"ide": {}}', 2, "comma is missing"),
    ("settings", '{"ui": {"theme": "C:\\dir"}}', 1, "backslash"),
    ("settings", '{"ui": {\n"hideTips": True}}', 2, "lowercase"),
    ("settings", '{"general": {"maxAttempts": NaN}}', 1, "unquoted"),
    ("settings", '{"ui": {\n}\n', 2, "unclosed brace"),
    ("settings", "{}\n{}", 2, "one top-level object"),
    ("settings", "```json\n{}\n```", 1, "code fence"),
    ("settings", '{"general": {\n"vimMode": "yes"}}', 2, '`"vimMode": true`'),
    ("settings", '{"general": {"defaultApprovalMode": "autoEdit"}}', 1, '"auto_edit"'),
    ("settings", '{"tools": {"allowed": "$TOOLS"}}', 1, "list (array)"),
    ("settings", '{"tools": {"core": [\n"a",\n7]}}', 3, "`tools.core[1]` must be a string"),
    ("settings", '{"model": "gemini-2.5-pro"}', 1, '`"model": {"name"'),
    ("settings", '{"general": {"checkpointing": true}}', 1, '{"enabled": true}'),
    ("settings", '{"tools": {"sandbox": {"imgae": "x"}}}', 1, "`tools.sandbox.image`"),
    ("settings", '{"hooks": {"enabled": true}}', 1, "hooksConfig.enabled"),
    ("settings", '{"hooks": []}', 1, "object"),
    ("settings", server(serverUrl="x"), 1, "`url`"),
    ("settings", server(_comment="x"), 1, "Remove it"),
    ("settings", server(args="a b"), 1, "list (array) of strings"),
    ("settings", server(env={"PORT": 80}), 1, "must be a string"),
    ("settings", server(type="streamable-http"), 1, '`"type": "http"`'),
    ("settings", hooks("PreToolUse"), 1, "Use `BeforeTool`"),
    ("settings", hooks("beforeAgent"), 1, "Use `BeforeAgent`"),
    ("extension", '{"name": "a"}', 1, "missing `version`"),
    ("extension", manifest(name="My_Extension"), 1, '"my-extension"'),
    ("extension", manifest(version=""), 1, "must not be empty"),
    ("extension", "\n// note\n" + manifest(), 2, "comment"),
    ("hooks", '{"BeforeTool": []}', 1, "top-level `hooks`"),
    ("hooks", '{"hooks": {"AfterTool": [{"command": "x"}]}}', 1, "inner `hooks`"),
    ("hooks", hooks(type="prompt"), 1, '`"type": "command"`'),
    ("hooks", hooks(command=""), 1, "must not be empty"),
    ("hooks", hooks("Stop"), 1, "AfterAgent"),
    ("command", 'description = "x"', 1, "missing `prompt`"),
    ("command", '\nprompt = ["a"]', 2, "must be a string"),
    ("command", '[command]\nprompt = "a"', 1, "top level"),
    ("command", 'prompt = "a\nb"', 1, "triple quotes"),
    ("command", 'prompt = """\n\\d+\n"""', 2, "backslash"),
    ("command", 'prompt: "a"', 1, "key = value"),
    ("command", 'prompt = "a"\nprompt = "b"', 2, "duplicate"),
    ("command", 'prompt = """say "hi""""', 1, "closing triple quotes"),
    ("command", 'prompt = "a"\ntags = ["a", 1]', 2, "mixed types"),
    ("command", '\ufeffprompt = "a"', 1, "BOM"),
    ("policy", rule() + rule(decision='"ask"'), 8, '`decision = "ask_user"`'),
    ("policy", rule(priority="1000"), 4, "`priority = 999`"),
    ("policy", rule(priority='"5"'), 4, "integer"),
    ("policy", rule(priority="1.5"), 4, "integer"),
    ("policy", rule(decision="deny"), 3, "quotes"),
    ("policy", '[[rule]]\ntoolName = "*"\ndecision = "deny"', 1, "missing `priority`"),
    ("policy", rule().replace("[[rule]]", "[rule]"), 1, "[[rule]]"),
    ("policy", rule('modes = ["auto_edit"]'), 5, "autoEdit"),
    ("policy", rule(tool='"write_files"'), 2, "`write_file`"),
    ("policy", rule(tool='"jira__search"'), 2, "mcpName"),
    ("policy", rule('commandPrefix = "git"', tool='"glob"'), 5, "run_shell_command"),
    ("policy", rule('commandPrefix = "a"\ncommandRegex = "b"'), 5, "mutually exclusive"),
    ("policy", rule('commandRegex = "git (push"'), 5, "unbalanced"),
    ("policy", rule('argsPattern = "*.env"'), 5, "nothing to repeat"),
    ("policy", rule('argsPattern = "(a+)+"'), 5, "nested quantifier"),
    ("policy", rule("toolAnnotations = {\na = true }"), 5, "on one line"),
    ("skill", "# Title\n" + front(), 1, "first line"),
    ("skill", "---\nname: a\n---\n", 1, "missing `description`"),
    ("skill", "---\nname: a\ndescription: b\n", 1, "closing `---`"),
    ("agent", "Just text", 1, "front matter"),
    ("agent", front(name="Code Reviewer"), 2, '"code-reviewer"'),
    ("agent", front(description="Use when: asked"), 3, "quotes"),
    ("agent", front(description=""), 3, "must be a string"),
    ("agent", front("name: again"), 4, "duplicate"),
    ("agent", front("maxTurns: 5"), 4, "`max_turns`"),
    ("agent", front("max_turns: 0"), 4, "positive"),
    ("agent", front("temperature: '1'"), 4, "must be a number"),
    ("agent", front("color: blue"), 4, "`color` is an unknown key"),
    ("agent", front("tools: Read, Grep"), 4, "list (array)"),
    ("agent", front("tools:\n  - glob\n  - Bash"), 6, "`run_shell_command`"),
    ("agent", front("tools:\n  - *"), 5, "quotes"),
    ("agent", front("tools:\n\t- glob"), 5, "tab"),
    ("agent", front("tools: [mcp__git__log]"), 4, "`mcp_git_log`"),
    ("agent", remote("agent_card_json: '{}'"), 6, "must be left out"),
    ("agent", remote("auth:\n  type: oauth2"), 7, '`type: "oauth"`'),
    ("agent", remote("auth:\n  type: apiKey"), 6, "missing `key`"),
    ("agent", front("kind: remote"), 2, "agent_card_url"),
    ("agent", remote("auth:\n  type: http\n  scheme: Bearer"), 6, "`token`"),
]

# The host loads these without a word, and part of them then has no effect.
IGNORED = [
    ("settings", '{\n"contextFileName": "A.md"}', 2, "`context.fileName`"),
    ("settings", '{"disableAutoUpdate": true}', 1, '{"general": {"enableAutoUpdate": false}}'),
    ("settings", '{"general.vimMode": true}', 1, '{"general": {"vimMode": true}}'),
    ("settings", '{"ui": {"vimMode": true}}', 1, "`general.vimMode`"),
    ("settings", '{"ui": {"hideBaner": true}}', 1, "`ui.hideBanner`"),
    ("settings", '{"ui": {"showBanner": true}}', 1, "`ui.hideBanner`"),
    ("settings", '{"mcp_servers": {}}', 1, "`mcpServers`"),
    ("settings", '{"editor": {"vimMode": true}}', 1, "`general.vimMode`"),
    ("settings", '{"telemetry": {"target": "cloud"}}', 1, "`gcp`"),
    ("settings", '{"admin": {"secureModeEnabled": true}}', 1, "ignored in a file"),
    ("settings", '{"maxSessionTurns": 15}', 1, '{"model": {"maxSessionTurns": 15}}'),
    ("settings", hooks(timeout=5), 1, '`"timeout": 5000`'),
    ("settings", hooks("SessionStart", "startup|resume"), 1, "exact string"),
    ("settings", hooks(command="sh ${extensionPath}/a.sh"), 1, "$GEMINI_PROJECT_DIR"),
    ("settings", hooks(command='"$CLAUDE_PLUGIN_ROOT"/a.sh'), 1, "has no value"),
    ("settings", server(args=["${extensionPath}/server.js"]), 1, "`mcpServers.db.args[0]`"),
    ("settings", '{"autoAccept": true}', 1, "takes `default`, `auto_edit` or `plan`"),
    ("settings", '{"tools": {"autoAccept": true}}', 1, '{"defaultApprovalMode": "auto_edit"}'),
    ("settings", '{"autoAccept": false}', 1, '{"defaultApprovalMode": "default"}'),
    ("hooks", hooks(command="sh ${CLAUDE_PLUGIN_ROOT}/a.sh"), 1, "`${extensionPath}`"),
    ("hooks", hooks(matcher="*_file"), 1, "regex"),
    ("hooks", hooks(timout=9000), 1, "`timeout`"),
    ("extension", manifest(hooks={}), 1, "hooks/hooks.json"),
    ("extension", manifest(contextFile="A.md"), 1, "`contextFileName`"),
    ("extension", manifest(mcpServers={"s": {"args": []}}), 1, "`command`"),
    ("extension", manifest(mcpServers={"s": {"url": "x", "trust": True}}), 1, "`trust`"),
    ("command", 'prompt = "a"\ndescripton = "b"', 2, "`description`"),
    ("command", 'prompt = "!{git diff"', 1, "unclosed"),
    ("policy", rule().replace("rule", "rules"), 1, "[[rule]]"),
    ("policy", rule('command_prefix = "git"'), 5, "`commandPrefix`"),
    ("policy", rule(tool='"Bash"'), 2, "`run_shell_command`"),
]
