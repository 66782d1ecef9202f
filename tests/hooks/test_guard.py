from tests.hooks.events import GUARD, bad_write, call, log_of
from tests.support.user import write_files


def denial(user, payload, session="one"):
    return user.hook(*GUARD, payload | {"session_id": session})


def test_denial_names_line_rule_fix_and_passage(real_user):
    reply = denial(real_user, bad_write('{\n  "contextFileName": "AGENTS.md"\n}'))
    assert reply["decision"] == "deny"
    assert "Line 2: `contextFileName` is an unknown key" in reply["reason"]
    assert '{"context": {"fileName"' in reply["reason"]
    assert "denied only once" in reply["reason"]
    assert "Source: gemini-cli 0.72.0" in reply["reason"]
    assert reply["systemMessage"].startswith("Stopped a write to settings.json, line 2: ")


def test_denial_is_once_per_conversation_file_and_mistake(real_user):
    assert denial(real_user, bad_write())
    assert denial(real_user, bad_write('{"ui": {},\n\n"contextFileName": "other.md"}')) == {}
    assert denial(real_user, bad_write(path="sub/../.gemini/settings.json")) == {}
    assert denial(real_user, bad_write(path="other/.gemini/settings.json"))
    assert denial(real_user, bad_write(), session="two")
    reason = denial(real_user, bad_write('{"contextFileName": "a", "generl": {}}'))["reason"]
    assert "`general`" in reason and "`contextFileName`" not in reason


def test_replace_is_judged_by_what_it_adds(real_user):
    write_files(real_user.project, {".gemini/settings.json": '{"theme": 1,\r\n"ui": {}\r\n}'})
    edit = {"file_path": ".gemini/settings.json", "old_string": '"ui": {}'}
    assert denial(real_user, call("replace", **edit, new_string='"ui": {"hideTips": true}')) == {}
    assert "comma" in denial(real_user, call("replace", **edit, new_string='"ui": {},'))["reason"]


def test_valid_and_foreign_files_pass(real_user):
    assert denial(real_user, bad_write('// mine\n{"general": {"vimMode": true}}')) == {}
    assert denial(real_user, bad_write("{,}", path=".vscode/settings.json")) == {}
    assert log_of(real_user) == ""


def test_denial_echoes_no_secret(real_user):
    secret = "sk-live-4f9a8b7c6d5e4f3a2b1c"
    for content in (f'{{"apiKey": "{secret}"}}', f'{{"general": {{"vimMode": "{secret}"}},}}'):
        reply = denial(real_user, bad_write(content), session=content)
        assert secret not in reply["reason"] + reply["systemMessage"] + log_of(real_user)


def test_with_no_schema_only_syntax_is_checked(synced):
    assert denial(synced, bad_write()) == {}
    assert "comma" in denial(synced, bad_write('{"ui": {},}'))["reason"]


def test_path_is_read_as_the_host_reads_it(real_user):
    assert denial(real_user, bad_write(path="@.gemini/settings.json"))
    write_files(real_user.project, {".gemini/settings.json": '{"ui": {}}'})
    edit = call("replace", file_path="settings.json", old_string="{}", new_string="{},")
    assert "trailing comma" in denial(real_user, edit)["reason"]


def test_write_passes_when_a_denial_could_not_be_remembered(real_user):
    write_files(real_user.home, {"file": "", "data/gemdocs/derived/conversations": ""})
    real_user.env["TMPDIR"] = str(real_user.home / "file")
    assert denial(real_user, bad_write()) == {}


def test_check_command_gives_file_line_cause_and_fix(real_user):
    write_files(real_user.home, {".gemini/settings.json": '{"ui": {"hideTips": true}}'})
    file = real_user.project / ".gemini/settings.json"
    write_files(real_user.project, {file: '{"ui": {"hideTips": false},\n"contextFileName": "a"}'})
    said = real_user.gemdocs("check", status=1).stdout
    assert f"{file}:2: `contextFileName`" in said and "Fix: The key is `context.fileName`" in said
    assert "ui.hideTips: project" in said and "overrides user" in said
    assert [m["line"] for m in real_user.json("check", file, status=1)["mistakes"]] == [2]
    assert (
        "1 file checked, 0 mistakes" in real_user.gemdocs("check", "~/.gemini/settings.json").stdout
    )
    assert "does not exist" in real_user.gemdocs("check", "nowhere", status=1).stderr


def test_check_command_needs_no_sync_and_writes_nothing(real_user):
    write_files(real_user.project, {".gemini/settings.json": '{"contextFileName": "a"}'})
    elsewhere = real_user.home / "elsewhere"
    said = real_user.gemdocs("check", status=1, GEMDOCS_HOME=str(elsewhere)).stdout
    assert "context.fileName" in said and not elsewhere.exists()
