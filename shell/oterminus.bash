# shellcheck shell=bash disable=SC2016 # Bindings and hooks hold text that is expanded later.
# OTerminus for bash. Load it from ~/.bashrc with:  eval "$(oterminus init bash)"
# This file only carries text between bash and the binary; docs/shell.md describes their protocol.
# The key and the hook need bash 4.4. The rest must also work in 3.2, which macOS ships.

# Sends an event and leaves the answer in the caller's $verb, $state and $text.
_oterminus_send() {
  _oterminus_trap_exit
  { IFS= read -rd '' verb && IFS= read -rd '' state && IFS= read -rd '' text; } < <(
    {
      builtin printf '%s\0' "$_oterminus_state" "$2" "${3-}" "$_oterminus_status"
      [[ $1 != key ]] || _oterminus_names
    } | command oterminus __shell 1 bash "$1"
  )
}

_oterminus_names() {
  local name
  for name in "${!BASH_ALIASES[@]}"; do builtin printf '%s\0' "$name=${BASH_ALIASES[$name]}"; done
  while read -r name; do builtin printf '%s\0' "$name"; done < <(builtin compgen -A function -X '_*')
}

_oterminus_report() {
  local verb state text
  if _oterminus_send "$@"; then _oterminus_state=$state; fi
}

# Prints the newest history entry, or with `-1` the one before the running line.
_oterminus_history() {
  local entry
  if [[ ${1-} ]]; then
    entry=$(builtin fc -ln -1 2>/dev/null) && entry=${entry#$'\t'?}
  else
    entry=$(HISTTIMEFORMAT='' builtin history 1) && entry=${entry#*[0-9][ *] }
  fi
  builtin printf %s "$entry"
}

# bash has no variable for the last line, and history may have skipped it. If history did not grow, its
# newest entry is believed only if that holds the last argument, as it does when a line is repeated.
_oterminus_last() {
  local line
  line=$(_oterminus_history "$@")
  if [[ $_oterminus_status && $line == *"$_oterminus_proof"* ]]; then builtin printf %s "$line"; fi
}

_oterminus_may_skip() {
  [[ ${HISTCONTROL-} == *ignore[sb]* || ${HISTIGNORE-} || :$SHELLOPTS: != *:history:* ]]
}

_oterminus_widget() {
  local verb='' state text prompt='' above='' interrupt
  export -n READLINE_LINE READLINE_POINT
  # bash has erased the line and the prompt's last row. A second press prints nothing, so they can stay erased.
  if [[ $_oterminus_held != "+$READLINE_LINE" ]]; then
    prompt=${PS1@P}
    prompt=${prompt//[$'\1\2']/}
    [[ $prompt != *$'\n'* ]] || above=${prompt%$'\n'*}$'\n'
    builtin printf '%s%s\n' "${prompt##*$'\n'}" "$READLINE_LINE" >&2
  fi
  _oterminus_held=
  # Without a trap, Ctrl-C would throw the line away. Before 5.1 a trap here breaks it, so the binary shields us.
  if [[ -z $_oterminus_old ]]; then
    interrupt=$(trap -p INT)
    trap : INT
  fi
  if OTERMINUS_UNTRAPPED=$_oterminus_old _oterminus_send key "$READLINE_LINE" "$(_oterminus_last)"; then
    _oterminus_state=$state
    case $verb in
      hold) _oterminus_held=+$READLINE_LINE ;;
      insert) READLINE_LINE=$text READLINE_POINT=0x7fffffff ;;
    esac
    READLINE_POINT=$((READLINE_POINT))
  fi
  [[ $_oterminus_old ]] || eval "${interrupt:-trap - INT}"
  _oterminus_watch_enter
  builtin printf %s "$above" >&2
}

# While a command is on offer, each key that runs the line shows it to `_oterminus_before` first.
_oterminus_watch_enter() {
  [[ $_oterminus_state && -z $_oterminus_enter ]] || return 0
  local keymap key action chord
  while read -r keymap key action; do
    case $action in
      accept-line) chord='\C-x\C-_j' ;;
      operate-and-get-next) chord='\C-x\C-_o' ;;
      *) continue ;;
    esac
    [[ $key == '"\C-'?'":' ]] || continue
    builtin bind -m "$keymap" "\"$chord\": $action"
    builtin bind -m "$keymap" "$key \"\\C-x\\C-_b$chord\""
    _oterminus_enter+="builtin bind -m $keymap '$key $action';"
  done < <(
    for keymap in emacs vi-insert vi-command; do
      builtin bind -m $keymap -p | command sed -n "/accept-line\$/s/^/$keymap /p; /get-next\$/s/^/$keymap /p"
    done
  )
}

_oterminus_before() {
  export -n READLINE_LINE READLINE_POINT
  OTERMINUS_UNTRAPPED=$_oterminus_old _oterminus_report before "$READLINE_LINE"
}

# The first argument is `$_`. Before bash 5.1 starship may call this, having put the status aside.
# `\!` misses the first entry of a new history, and in bash 4.4 neither it nor HISTCMD moves here.
_oterminus_after() {
  local statuses="$? ${PIPESTATUS[*]}" commands='\#' entries='\!' line=''
  [[ ${FUNCNAME[1]-} != starship_precmd ]] || statuses=${STARSHIP_CMD_STATUS-0}
  commands=${commands@P} entries=${entries@P}.${HISTCMD-}
  if [[ $_oterminus_commands && $commands$entries != "$_oterminus_commands$_oterminus_entries" ]]; then
    _oterminus_status=$statuses _oterminus_proof=''
    if [[ $entries == "$_oterminus_entries" ]] && _oterminus_may_skip; then _oterminus_proof=${1:-$'\1'}; fi
    [[ -z $_oterminus_state ]] || line=$(_oterminus_last)
  fi
  [[ -z $_oterminus_state ]] || _oterminus_report after "$line"
  eval "$_oterminus_enter"
  _oterminus_state=$_oterminus_next _oterminus_next='' _oterminus_enter='' _oterminus_held=''
  _oterminus_watch_enter
  entries='\!'
  _oterminus_commands=$commands _oterminus_entries=${entries@P}.${HISTCMD-}
  return "${statuses%%[!0-9]*}"
}

# Set at the first use, which is after the user's start-up files have set their own trap.
_oterminus_trap_exit() {
  [[ -z $_oterminus_used ]] || return 0
  _oterminus_used=1
  local -a words
  eval "words=($(trap -p EXIT))"
  # shellcheck disable=SC2064 # The user's trap is put in now.
  trap "_oterminus_exit && :; ${words[2]-}" EXIT
}

_oterminus_exit() {
  local result=$?
  _oterminus_report exit ''
  return $result
}

_oterminus_wrapper() {
  local result=0 verb state text
  if [[ " $* " == *' fix '* || " $* " == *' save '* ]]; then
    OTERMINUS_LINE=$(_oterminus_history) OTERMINUS_LAST=$(_oterminus_last -1) \
      OTERMINUS_STATUS=$_oterminus_status OTERMINUS_WRAPPED=$_oterminus_wrapped command oterminus "$@" || result=$?
  else
    OTERMINUS_WRAPPED=$_oterminus_wrapped command oterminus "$@" || result=$?
  fi
  if ((BASH_SUBSHELL == 0)) && _oterminus_send collect ''; then
    case $verb in
      cd) builtin cd -- "$text" || result=$? ;;
      insert)
        _oterminus_next=$state
        # The first `history -s` of a line replaces that line's own entry.
        builtin history -s -- "$(_oterminus_history)"
        HISTIGNORE='' builtin history -s -- "$text"
        ;;
    esac
  fi
  return $result
}

_oterminus_bind() {
  local before keymap
  before=$'\n'$(builtin bind -X; builtin bind -s; builtin bind -p)
  if [[ $before =~ $'\n'\""$1"\":?\ ([^$'\n']*) ]]; then before=${BASH_REMATCH[1]}; else before=''; fi
  case $before in
    *_oterminus_widget* | '"\C-xo"') ;;
    '' | abort | self-insert) unset OTERMINUS_KEY_CLASH ;;
    *) export OTERMINUS_KEY_CLASH=${before//\"/} ;;
  esac
  for keymap in emacs vi-insert vi-command; do
    # bash 5.1 cannot bind a key over an earlier `bind -x`.
    builtin bind -m $keymap -r "$1"
    builtin bind -m $keymap -x "\"$1\": _oterminus_widget \"\$_\""
    builtin bind -m $keymap -x '"\C-xo": _oterminus_widget "$_"'
    # bash 4.4 cannot run a function for the NUL byte, but it can type the chord.
    [[ $1 != *@ ]] || builtin bind -m $keymap "\"$1\": \"\\C-xo\""
  done
}

_oterminus_hook() {
  local keymap hook='_oterminus_after "$_"'
  for keymap in emacs vi-insert vi-command; do
    # A bound function overwrites `$_` with its last argument.
    builtin bind -m $keymap -x '"\C-x\C-_b": _oterminus_before "$_"'
  done
  [[ "${PROMPT_COMMAND[*]-} ${STARSHIP_PROMPT_COMMAND-} ${precmd_functions[*]-}" != *_oterminus_* ]] || return 0
  if [[ ${bash_preexec_imported-}${__bp_imported-} ]]; then
    precmd_functions+=(_oterminus_after)
  elif [[ -z $_oterminus_old ]]; then
    # Each element sees the true status. The first is left to those who take the variable for a string.
    PROMPT_COMMAND=("${PROMPT_COMMAND[@]-}" "$hook")
  else
    PROMPT_COMMAND[0]=$hook${PROMPT_COMMAND:+$'\n'${PROMPT_COMMAND[0]}}
  fi
}

# `oterminus init` ends with a call of this: the key, empty for none, and a complaint about the settings.
_oterminus_load() {
  [[ $- == *i* ]] || return 0
  [[ -z $2 ]] || builtin printf '%s\n' "$2" >&2
  export OTERMINUS_SESSION=$$ OTERMINUS_SHELL="bash ${BASH_VERSION%%[!0-9.]*}"
  : "${_oterminus_state=}${_oterminus_next=}${_oterminus_held=}${_oterminus_enter=}${_oterminus_used=}"
  : "${_oterminus_status=}${_oterminus_proof=}${_oterminus_commands=}${_oterminus_entries=}"
  _oterminus_wrapped=unhooked _oterminus_old=''
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || _oterminus_old=1

  # shellcheck disable=SC2317 # The user calls it.
  function oterminus { _oterminus_wrapper "$@"; }
  if [[ $BASH_VERSION == [0-3].* || $BASH_VERSION == 4.[0-3].* ]]; then
    [[ -z $1 ]] || builtin printf '%s\n' >&2 \
      "oterminus: the key needs bash 4.4 or later, and this is $OTERMINUS_SHELL; oterminus \"REQUEST\" still works." \
      'Install a newer bash, or silence this with `oterminus config set widget_key none`.'
  elif [[ -o emacs || -o vi ]]; then
    _oterminus_hook
    _oterminus_wrapped=1
    if [[ $1 ]]; then _oterminus_bind "$1"; else unset OTERMINUS_KEY_CLASH; fi
  fi
}
