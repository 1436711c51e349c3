# OTerminus for fish. Load it from ~/.config/fish/config.fish with:  oterminus init fish | source
# This file only carries text between fish and the binary; docs/shell.md describes their protocol.

# Sends an event, and leaves the verb and the text of the answer in $_oterminus_reply.
function _oterminus_send --argument-names event line
    set -g _oterminus_used 1
    set -g _oterminus_doomed
    set -l wanted
    set -l jobs
    jobs --query; and set jobs (jobs --pid)
    while true
        set -l reply (begin
            printf '%s\0' "$_oterminus_state" "$line" "$_oterminus_last" "$_oterminus_status" "$jobs"
            contains -- $event after exit; or _oterminus_describe $wanted
            string match -q '*$*' -- $line; and contains -- $event enter before; and _oterminus_variables $line
        end | command oterminus __shell 2 fish $event | string split0)
        set -q reply[3]; or return
        if test $reply[1] != define
            set -g _oterminus_state $reply[2]
            set -g _oterminus_reply $reply[1] $reply[3]
            test $reply[1] = watch; or return 0
            set -g _oterminus_doomed (string split \n -- $reply[3])
            set -g _oterminus_reply go ''
            return 0
        end
        set -a wanted (string split ' ' -- $reply[3])
    end
end

# If all that the line was to delete is gone, makes the file that says so.
function _oterminus_witness
    set -q _oterminus_doomed[1]; and not path is -- $_oterminus_doomed[2..]; and true >$_oterminus_doomed[1]
end

# fish's own covers for cd, ls, grep and the like do what their namesakes do. Some, as seq, are listed but never made.
function _oterminus_is_namesake --argument-names name
    functions -q -- $name; or return 0
    not contains -- $name ll la; or return
    functions --details -- $name | string match -qr -- "^(\Q$__fish_data_dir\E/functions/|embedded:)"
end

# Those that the line names, which the binary does not inherit. A list is left out.
function _oterminus_variables
    for _name in (string match -ra '(?<=\$)[A-Za-z]\w*' -- $argv)
        test (count $$_name) = 1; and not set -qx $_name; and printf '%s\0' 3 variables $_name $$_name
    end
end

function _oterminus_describe
    printf '%s\0' 2 cdpath "$CDPATH" 2 abbreviations
    abbr --show
    printf '%s\0' '' 2 functions
    functions --all --names
    for name in $argv
        printf '\0%s' 3 bodies $name ''
        if _oterminus_is_namesake $name
            set -l escape command
            test $name = cd; and set escape builtin
            printf 'function\n%s %s $argv\nend' $escape $name
        else
            functions -- $name
        end
    end
    printf '\0'
end

# How many rows fish will move up when it next draws the prompt.
function _oterminus_rows_above_cursor
    set -l prompt (begin; functions -q fish_mode_prompt; and fish_mode_prompt | string join ''; end)(echo)
    set -l rows (fish_prompt)
    set -l indent (string length --visible -- "$prompt$rows[-1]")
    set -l count (math "max(1, $(count $rows)) - 2")
    for width in (commandline --cut-at-cursor | string length --visible)
        set count (math "$count + 1 + floor(($indent + $width) / $COLUMNS)")
    end
    math "max(0, $count)"
end

# Writing the rest of the line again takes the cursor below it, however it wraps.
function _oterminus_go_below --argument-names line
    printf '\e[J%s\n' "$(string sub --start (math (commandline --cursor) + 1) -- "$line")" >&2
end

function _oterminus_repaint --argument-names rows
    string repeat --no-newline --count $rows \n >&2
    commandline --function repaint
end

# Without a handler, Ctrl-C would end the caller before the prompt is drawn again.
function _oterminus_send_line
    function _oterminus_stay --on-signal INT
    end
    _oterminus_send $argv
    set -l result $status
    functions --erase _oterminus_stay
    return $result
end

function _oterminus_widget
    set -l line (commandline | string collect)
    set -l rows 0
    # A second press prints nothing, so the line can change where it stands.
    if test "$_oterminus_held" != "+$line"
        set rows (_oterminus_rows_above_cursor)
        _oterminus_go_below "$line"
    end
    set -g _oterminus_held
    if _oterminus_send_line key "$line"
        switch $_oterminus_reply[1]
            case hold
                set -g _oterminus_held "+$line"
            case insert
                commandline --replace -- $_oterminus_reply[2]
        end
    end
    _oterminus_watch_enter
    _oterminus_repaint $rows
end

# Whether `protect` is on and the line may change files. Captures stand in for substitutions, which are slow.
# A redirect, a substitution or an odd name gives an empty name, which no table has.
function _oterminus_may_change --argument-names line
    set -q _oterminus_protect; and string match -qra '^ (*COMMIT)(*FAIL)|[(]|>(?!&[12]|/dev/null)|(?:^|[;|\n]|(?<!>)&)[ \t]*+(?:(?<names>(?<initials>[a-z])[\w-]*+)(?![^\s;|&])[ \t]*(?<nexts>[\w-]*)|[^\s;|&])' -- $line; or return 1
    for table in _oterminus_harmless_$initials
        string match -qr -- ";$names[1](?: $nexts[1])?=(?<unless>[^;]*)" $$table; or return 0
        functions -q -- $names[1]; and test $names[1] != oterminus; and not _oterminus_is_namesake $names[1]; and return 0
        test -n "$unless"; and string match -qr -- $unless $line; and return 0
        set -e names[1] nexts[1]
    end
    return 1
end

# While there is a state, or `protect` is on, each key that runs the line asks first, and then does what it did before.
function _oterminus_watch_enter
    test -n "$_oterminus_state"; or set -q _oterminus_protect; and test -z "$_oterminus_release"; or return 0
    set -l keys \r \n
    string match -q '3.*' $version; or set keys enter ctrl-j ctrl-m
    for mode in default insert
        for key in $keys
            # The user's binding comes last, as the command that would make it.
            set -l made (bind --mode $mode $key 2>/dev/null)[-1]
            test -n "$made"; or continue
            printf %s $made | read --tokenize --list words
            argparse --stop-nonopt preset M/mode= m/sets-mode= -- $words[2..]; or continue
            set -l place (string escape -- --mode $mode $key)
            set -q _flag_preset; and set made "bind --erase $place"
            set -ga _oterminus_release $made
            bind --mode $mode $key (string escape -- _oterminus_enter "$_flag_sets_mode" $argv[2..] | string join ' ')
        end
    end
end

function _oterminus_release_enter
    set -q _oterminus_protect; and return
    for binding in $_oterminus_release
        eval $binding
    end
    set -g _oterminus_release
end

function _oterminus_enter --argument-names mode
    set -l line "$(commandline)"
    if test -n "$_oterminus_state"; or _oterminus_may_change "$line"; and commandline --is-valid; and not commandline --paging-mode
        # With no answer nothing was saved. The line stays this once, below the binary's complaint.
        if not _oterminus_send_line enter "$line"
            set -g _oterminus_reply go \n
            test -z "$_oterminus_state"; or set _oterminus_reply[1] stop
            set -g _oterminus_state
        end
        if test -n "$_oterminus_reply[2]"
            set -l rows (_oterminus_rows_above_cursor)
            _oterminus_go_below "$line"
            printf %s $_oterminus_reply[2] >&2
            _oterminus_repaint $rows
        end
        test $_oterminus_reply[1] = drop; and commandline --replace ''
        test $_oterminus_reply[1] = go; or return
    end
    set -g _oterminus_entered "$line"
    for action in $argv[2..]
        if test $action = execute; or contains -- $action (bind --function-names)
            commandline --function $action
        else
            eval $action
        end
    end
    test -z "$mode"; or set -g fish_bind_mode $mode
end

function _oterminus_wrapper
    set -lx OTERMINUS_WRAPPED 1
    set -fx OTERMINUS_LINE (string sub --length 1 -- "$_oterminus_line")
    if contains -- fix $argv; or contains -- save $argv
        set -fx OTERMINUS_LINE "$_oterminus_line"
    end
    # No program starts with a huge variable in its environment.
    test (string length -- "$_oterminus_last") -gt 30000; or set -fx OTERMINUS_LAST "$_oterminus_last"
    set -fx OTERMINUS_STATUS "$_oterminus_status"
    command oterminus $argv
    set -l result $status
    set -e OTERMINUS_LINE OTERMINUS_LAST
    _oterminus_send collect ''; or return $result
    switch $_oterminus_reply[1]
        case cd
            cd $_oterminus_reply[2]; or set result $status
        case insert
            commandline --replace -- $_oterminus_reply[2]
    end
    return $result
end

function _oterminus_report
    test -n "$_oterminus_state"; or return 0
    if not _oterminus_witness; and _oterminus_send after ''
        test $_oterminus_reply[1] != insert; or commandline --replace -- $_oterminus_reply[2]
    else
        set -g _oterminus_state
    end
end

function _oterminus_hook
    function _oterminus_before --on-event fish_preexec
        set -g _oterminus_line $argv[1]
        _oterminus_release_enter
        # Some other binding may have run the line, or an abbreviation changed it on the way.
        test "$argv[1]" = "$_oterminus_entered"; and return
        test -n "$_oterminus_state"; or _oterminus_may_change $argv[1]; and _oterminus_send before $argv[1]
    end
    function _oterminus_note --on-event fish_postexec
        set -g _oterminus_status $status $pipestatus
        set -g _oterminus_last $argv[1]
        # By the time of the prompt, the next line can no longer be filled in.
        _oterminus_report
        set -g _oterminus_reported 1
    end
    function _oterminus_after --on-event fish_prompt --on-event fish_cancel
        test -n "$_oterminus_reported"; or _oterminus_report
        set -g _oterminus_reported
        set -g _oterminus_held
        set -g _oterminus_entered
        _oterminus_release_enter
        _oterminus_watch_enter
    end
    function _oterminus_exit --on-event fish_exit
        test -z "$_oterminus_used"; or _oterminus_send exit ''
    end
end

function _oterminus_bind --argument-names key
    # fish 3 and fish 4 share no name for this key.
    if test $key = ctrl-space; and string match -q '3.*' $version
        set key --key nul
    end
    set -l before (bind --user $key 2>/dev/null | string replace -r '^bind (-M \S+ |-m \S+ |-k )*\S+ ' '')
    if test -z "$before"
        set -e OTERMINUS_KEY_CLASH
    else if test "$before[1]" != _oterminus_widget
        set -gx OTERMINUS_KEY_CLASH "$before[1]"
    end
    for mode in default insert
        bind --mode $mode $key _oterminus_widget
        bind --mode $mode \cxo _oterminus_widget
    end
end

# `oterminus init` ends with a call of this: the key, empty for none, and a complaint about the settings.
function _oterminus_load --argument-names key complaint
    status is-interactive; or return 0
    test -z "$complaint"; or printf '%s\n' $complaint >&2
    set -gx OTERMINUS_SESSION $fish_pid
    set -gx OTERMINUS_SHELL "fish $version"

    function oterminus --description 'Turn plain English into a checked command'
        _oterminus_wrapper $argv
    end
    _oterminus_hook
    if test -n "$key"
        _oterminus_bind $key
    else
        set -e OTERMINUS_KEY_CLASH
    end
    return 0
end
