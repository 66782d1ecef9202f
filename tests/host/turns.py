"""Prompts and scripted turns that the tests of the real CLI share."""

from tests.support.rig import call

QUESTION, ANSWER = "how do I resume my last gemini cli session?", "--resume"
CODING = "rename fetchUser and fix the callers"
END = "[gemdocs] End of reference."
YOLO = ["--yolo"]
READ = call("read_file", file_path=".geminiignore")
BAD_SETTINGS = '{"contextFileName": "AGENTS.md"}'
BAD_WRITE = call("write_file", file_path=".gemini/settings.json", content=BAD_SETTINGS)


def is_answered_once(run) -> bool:
    assert run.returncode == 0 and run.requests, run.stderr
    return run.seen.count(END) == 1 and ANSWER in run.seen.partition("<hook_context>[gemdocs]")[2]


def went_through_untouched(run) -> bool:
    return run.stdout.strip() == "Done." and END not in run.seen
