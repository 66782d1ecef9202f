# Read by the bash that Gemini CLI starts for a hook. Becomes the Python that runs $GEMDOCS_HOOK.

exec 2>/dev/null   # the CLI would drop a prompt over an error's text with a high exit code
shopt -s execfail  # go on to the next line where a program cannot be started
[ -f "$GEMDOCS_HOOK" ] || return

# The usual way: the link that set-up made to a working interpreter.
exec "${GEMINI_CLI_HOME:-$HOME}/.gemini/gemdocs/python" -I -S "$GEMDOCS_HOOK"

# Until set-up has made it, try each Python on PATH. One may be a stub that only fails, as on macOS.
probe='import sys; print("new" if sys.version_info >= (3, 11) else "old")'
old=
for name in python3 python3.{20..11} python; do
  while read -r -u 3 python; do
    [[ $python == /* ]] || continue  # a relative entry in PATH would run a project's program
    case $("$python" -I -S -c "$probe" </dev/null) in
      new) exec "$python" -I -S "$GEMDOCS_HOOK" 3<&- ;;
      old) old=${old:-$python} ;;
    esac
  done 3< <(type -aP "$name")
done

# An old Python can at least say that it is too old.
[ -n "$old" ] && exec "$old" -I -S "$GEMDOCS_HOOK"
return 1
