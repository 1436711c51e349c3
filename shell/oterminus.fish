# OTerminus for fish. Load it from ~/.config/fish/config.fish with:  oterminus init fish | source
# This file only carries text between fish and the binary; docs/shell.md describes their protocol.

# Sends an event. In a command substitution it gives the three fields of the answer.
function _oterminus_send --argument-names event line
    set -g _oterminus_used 1
    printf '%s\0' "$_oterminus_state" "$line" "$_oterminus_last" "$_oterminus_status" $argv[3..] |
        command oterminus __shell 1 fish $event | string split0
end

function _oterminus_report
    set -l reply (_oterminus_send $argv)
    set -q reply[3]; and set -g _oterminus_state $reply[2]
end

# The user's functions, without fish's own thin covers for cd, ls, grep and the like.
function _oterminus_names
    for name in (functions --names)
        if test $name = cd; or command -q -- $name
            set -l file (functions --details -- $name)
            string match -q -- "$__fish_data_dir/functions/*" $file; and continue
            string match -q -- 'embedded:*' $file; and continue
        end
        echo $name
    end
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

function _oterminus_widget
    set -l line (commandline | string collect)
    set -l rows 0
    # A second press prints nothing, so the line can change where it stands.
    if test "$_oterminus_held" != "+$line"
        set rows (_oterminus_rows_above_cursor)
        # Writing the rest of the line again takes the cursor below it, however it wraps.
        printf '\e[J%s\n' "$(string sub --start (math (commandline --cursor) + 1) -- "$line")" >&2
    end
    set -g _oterminus_held
    # Without a handler, Ctrl-C would end this function before the prompt is drawn again.
    function _oterminus_stay --on-signal INT
    end
    set -l reply (_oterminus_send key "$line" (_oterminus_names))
    functions --erase _oterminus_stay
    if set -q reply[3]
        set -g _oterminus_state $reply[2]
        switch $reply[1]
            case hold
                set -g _oterminus_held "+$line"
            case insert
                commandline --replace -- $reply[3]
        end
    end
    string repeat --no-newline --count $rows \n >&2
    commandline --function repaint
end

function _oterminus_wrapper
    set -lx OTERMINUS_WRAPPED 1
    if contains -- fix $argv; or contains -- save $argv
        set -fx OTERMINUS_LINE "$_oterminus_line"
        set -fx OTERMINUS_LAST "$_oterminus_last"
        set -fx OTERMINUS_STATUS "$_oterminus_status"
    end
    command oterminus $argv
    set -l result $status
    set -l reply (_oterminus_send collect '')
    switch "$reply[1]"
        case cd
            cd $reply[3]; or set result $status
        case insert
            set -g _oterminus_next $reply[2]
            commandline --replace -- $reply[3]
    end
    return $result
end

function _oterminus_hook
    function _oterminus_before --on-event fish_preexec
        set -g _oterminus_line $argv[1]
        test -z "$_oterminus_state"; or _oterminus_report before $argv[1]
    end
    function _oterminus_note --on-event fish_postexec
        set -g _oterminus_status $status $pipestatus
        set -g _oterminus_last $argv[1]
    end
    function _oterminus_after --on-event fish_prompt --on-event fish_cancel
        test -z "$_oterminus_state"; or _oterminus_report after ''
        set -g _oterminus_state $_oterminus_next
        set -g _oterminus_next
        set -g _oterminus_held
    end
    function _oterminus_exit --on-event fish_exit
        test -z "$_oterminus_used"; or _oterminus_report exit ''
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
