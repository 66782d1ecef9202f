# Read by the PowerShell that Gemini CLI starts for a hook on Windows. Runs $env:GEMDOCS_HOOK.

function Invoke-Hook($python) {
    try {
        & $python -I -S $env:GEMDOCS_HOOK 2>$null
        if (!$LASTEXITCODE) { exit 0 }
    } catch {}
}

# The usual way: python.cmd, which set-up wrote to start a working interpreter.
$homeFolder = @($env:GEMINI_CLI_HOME, $env:USERPROFILE, $env:HOME | Where-Object { $_ })[0]
Invoke-Hook "$homeFolder/.gemini/gemdocs/python"

# Until set-up has written it, try each Python on PATH. One may be the Store's stub, which only fails.
$probe = 'import sys; print(sys.version_info >= (3, 11))'
$old = $null
foreach ($python in Get-Command python, py, python3 -All -CommandType Application -ErrorAction Ignore) {
    $isNew = try { $null | & $python -I -S -c $probe 2>$null } catch {}
    if ($isNew -eq 'True') { Invoke-Hook $python }
    if ($isNew -eq 'False') { $old = $python }
}

# An old Python can at least say that it is too old.
if ($old) { Invoke-Hook $old }
'{}'
