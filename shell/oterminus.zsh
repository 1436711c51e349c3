# OTerminus for zsh. Load it from ~/.zshrc with:  eval "$(oterminus init zsh)"
# This file only carries text between zsh and the binary; docs/shell.md describes their protocol.

# Sends an event and leaves the three fields of the answer in $reply.
function _oterminus_send {
  local enabled="${(kj: :)options[(R)on]}"
  emulate -L zsh
  local -a wanted jobs=(${${${(v)jobstates[(R)suspended*]}#*:*:}%%=*})
  # Ctrl-C is for the binary. Untrapped it throws the line away, and a handler redraws the prompt too early.
  # This lasts until the function returns.
  trap '' INT
  _oterminus_used=1 _oterminus_doomed=
  while
    # A pipeline would fork once more, and the message is written while the binary starts.
    reply=("${(@0)$(exec command oterminus __shell 2 zsh $1 < <(
      builtin print -rN -- "$_oterminus_state" "$2" "$_oterminus_last" "$_oterminus_status" "$jobs"
      [[ $1 == (after|exit) ]] || _oterminus_describe
      [[ $1 != (enter|before) ]] || _oterminus_variables "$2"
    ))}")
    [[ $reply[1] == define ]]
  do wanted+=(${(s: :)reply[3]}); done
  (( $#reply > 3 )) || return
  _oterminus_state=$reply[2]
  [[ $reply[1] != watch ]] || _oterminus_doomed=$reply[3] reply=(go '' '')
}

# If all that the line was to delete is gone, makes the file that says so.
function _oterminus_witness {
  emulate -L zsh
  local file
  for file in ${${(f)_oterminus_doomed}[2,-1]}; [[ ! -e $file ]] || return
  { : >${_oterminus_doomed%%$'\n'*} } 2>/dev/null
}

function _oterminus_list {
  builtin print -rN -- $# "$@"
}

# Those that the line names, which the binary does not inherit.
function _oterminus_variables {
  local _name
  for _name in ${${${(s:$:)${:-.$1}}#\{}%%[^A-Za-z0-9_]*}; do
    [[ $_name != [A-Za-z]* || ${(tP)_name} != scalar ]] || _oterminus_list variables $_name "${(P)_name}"
  done
}

function _oterminus_describe {
  local name
  _oterminus_list options "$enabled"
  _oterminus_list cdpath "$CDPATH"
  _oterminus_list aliases "${(@k)aliases}" "${(@v)aliases}"
  _oterminus_list globals "${(@k)galiases}" "${(@v)galiases}"
  _oterminus_list functions ${(k)functions}
  for name in $wanted; do
    builtin print -rN -- 3 bodies "$name"
    builtin functions -- "$name"
    builtin print -N ''
  done
}

# What calls `_oterminus_send` or changes an option runs under the user's options: `emulate -L` would hide
# them from the one, and take back the other.
function _oterminus_widget {
  local -a reply
  # The words of a follow-up must never run as operands.
  [[ $BUFFER != *'#'* ]] || _oterminus_for_this_line interactivecomments
  # A second press prints nothing, so the line can change where it stands.
  [[ $_oterminus_held == "+$BUFFER" ]] || zle -I
  _oterminus_held=
  _oterminus_send key "$BUFFER" || return 0
  _oterminus_watch_enter
  case ${reply[@]:0:1} in
    (hold) _oterminus_held="+$BUFFER" ;;
    (insert)
      zle split-undo
      BUFFER=${reply[@]:2:1}
      CURSOR=${#BUFFER}
      ;;
  esac
}

# Whether `protect` is on and the line may change files. $2 holds the aliases that led to it.
function _oterminus_may_change {
  [[ -n $_oterminus_protect ]] || return 1
  emulate -L zsh
  [[ -n $2 || $1 != ' '* ]] || return 1
  local line=${${1//'2>&1'}//\>\/dev\/null} piece name MATCH MBEGIN MEND
  local -a words match mbegin mend
  [[ $line != *[\>\(\`]* ]] || return 0
  for piece in ${(f)${line//[;|&]/$'\n'}}; do
    words=(${=piece})
    (( $#words )) || continue
    name=$words[1]
    [[ -z ${(k)galiases:*words} ]] || return 0
    if [[ ${+aliases[$name]} == 1 && $2 != *" $name "* ]]; then
      _oterminus_may_change "$aliases[$name] $words[2,-1]" "$2 $name " && return 0
      continue
    fi
    [[ $name == oterminus || ${+functions[$name]} == 0 ]] || return 0
    [[ ${+_oterminus_harmless[$name]} == 1 ]] || name+=" $words[2]"
    [[ ${+_oterminus_harmless[$name]} == 1 ]] || return 0
    [[ -z $_oterminus_harmless[$name] || $line != *[^[:alnum:]-]-* || ! $line =~ $_oterminus_harmless[$name] ]] || return 0
  done
  return 1
}

# While there is a state, or `protect` is on, each key that runs the line asks first.
# Our widget is named after the one it stands for.
function _oterminus_watch_enter {
  [[ -n $_oterminus_state$_oterminus_protect && ${#_oterminus_keys[@]} == 0 ]] || return 0
  emulate -L zsh
  local keymap key widget row
  for row in ${(f)"$(
    for keymap in main vicmd; for key in '^M' '^J' '^O'; { builtin print -n "$keymap "; builtin bindkey -M $keymap $key }
  )"}; do
    keymap=${row%% *} key=${row[(w)2]} widget=${row#* * }
    [[ $widget != (\"*|undefined-key|self-insert) && ( $key != *O* || $widget == *accept* ) ]] || continue
    zle -N oterminus-enter-$widget _oterminus_enter
    builtin bindkey -M $keymap ${(Q)key} oterminus-enter-$widget
    _oterminus_keys+=($keymap ${(Q)key} $widget)
  done
}

function _oterminus_release_enter {
  [[ -z $_oterminus_protect ]] || return 0
  emulate -L zsh
  local keymap key widget
  for keymap key widget in $_oterminus_keys; builtin bindkey -M $keymap $key $widget
  _oterminus_keys=()
}

function _oterminus_enter {
  local -a reply
  if [[ -n $_oterminus_state ]] || { [[ $CONTEXT == (start|cont) ]] && _oterminus_may_change "$PREBUFFER$BUFFER" }; then
    if _oterminus_send enter "$PREBUFFER$BUFFER"; then
      [[ -z ${reply[@]:2:1} ]] || { zle -I; builtin print -rnu2 -- "${reply[@]:2:1}"; }
      [[ ${reply[@]:0:1} != drop ]] || BUFFER=
      [[ ${reply[@]:0:1} == go ]] || return 0
    elif [[ -n $_oterminus_state ]]; then
      # With no answer nothing was saved. The line stays this once, below the binary's complaint.
      _oterminus_state=
      zle -I
      return 0
    fi
  fi
  _oterminus_entered=$PREBUFFER$BUFFER
  zle "${WIDGET#oterminus-enter-}" -w
}

function _oterminus_before {
  local -a reply
  _oterminus_line=${1:-${3-}}
  # Some other widget may have run the line, or changed it on the way.
  if [[ $_oterminus_line != "$_oterminus_entered" ]]; then
    if [[ -n $_oterminus_state ]] || _oterminus_may_change "$_oterminus_line"; then
      _oterminus_send before "$_oterminus_line"
    fi
  fi
  # zsh would reject `oterminus what is big?` as a pattern that matches no file.
  [[ ${_oterminus_line# } != 'oterminus '* ]] || _oterminus_for_this_line nonomatch
  _oterminus_release_enter
}

function _oterminus_after {
  local statuses="$? ${pipestatus[*]}"
  local -a reply
  _oterminus_restore_options
  _oterminus_release_enter
  [[ -z $_oterminus_line ]] || _oterminus_last=$_oterminus_line _oterminus_status=$statuses
  [[ -n $_oterminus_doomed ]] && _oterminus_witness && _oterminus_state=
  [[ -z $_oterminus_state ]] || _oterminus_send after '' || _oterminus_state=
  [[ ${reply[@]:0:1} != insert ]] || builtin print -rz -- "${reply[@]:2:1}"
  _oterminus_doomed= _oterminus_line= _oterminus_held= _oterminus_entered=
  _oterminus_watch_enter
}

function _oterminus_exit {
  local -a reply
  (( ZSH_SUBSHELL || ! _oterminus_used )) || _oterminus_send exit ''
}

function _oterminus_for_this_line {
  [[ -o $1 ]] || { setopt "$1"; _oterminus_borrowed+=("$1"); }
}

function _oterminus_restore_options {
  (( ! ${#_oterminus_borrowed[@]} )) || unsetopt "${_oterminus_borrowed[@]}"
  _oterminus_borrowed=()
}

function _oterminus_wrapper {
  local -a reply
  local result=0
  () {
    local -x OTERMINUS_WRAPPED=1 OTERMINUS_LINE=${_oterminus_line:0:1} OTERMINUS_LAST OTERMINUS_STATUS=$_oterminus_status
    # No program starts with a huge variable in its environment.
    (( ${#_oterminus_last} > 30000 )) || OTERMINUS_LAST=$_oterminus_last
    [[ " $* " != *' '(fix|save)' '* ]] || OTERMINUS_LINE=$_oterminus_line
    command oterminus "$@"
  } "$@" || result=$?
  if (( ! ZSH_SUBSHELL )) && _oterminus_send collect ''; then
    case ${reply[@]:0:1} in
      (cd) builtin cd -- "${reply[@]:2:1}" || result=$? ;;
      (insert) builtin print -rz -- "${reply[@]:2:1}" ;;
    esac
  fi
  return $result
}

# Whether the locale has no characters beyond ASCII, as under LANG=C.
function _oterminus_lacks_letters {
  emulate -L zsh
  local byte=$'\xc3' letter=$'\xc3\xa9'
  [[ $#letter != 1 && $byte != [[:print:]] ]]
}

# There zsh turns each such byte that is typed into `?`, which matches other files. It keeps one that is assigned.
function _oterminus_insert_byte {
  if _oterminus_lacks_letters; then LBUFFER+=$KEYS; else zle self-insert -w; fi
}

function _oterminus_keep_bytes {
  local keymap
  zle -N oterminus-insert-byte _oterminus_insert_byte
  for keymap in emacs viins; do
    # Not if these keys are bound as Meta and a letter.
    [[ $(builtin bindkey -M $keymap) != *'"\M-^@"-"\M-^?" self-insert'* ]] ||
      builtin bindkey -M $keymap -R '\M-^@-\M-^?' oterminus-insert-byte
  done
}

function _oterminus_bind {
  local before=${"$(builtin bindkey -- $1)"##*\" } keymap
  case $before in
    (oterminus-widget) ;;
    (undefined-key|self-insert|send-break|list-expand) unset OTERMINUS_KEY_CLASH ;;
    (*) export OTERMINUS_KEY_CLASH=$before ;;
  esac
  for keymap in emacs viins vicmd; builtin bindkey -M $keymap -- $1 oterminus-widget '^Xo' oterminus-widget
}

# `oterminus init` ends with a call of this: the key, empty for none, and a complaint about the settings.
function _oterminus_load {
  [[ -o interactive ]] || return 0
  # Without this, Enter on `rm a # not b` would delete b too.
  setopt interactivecomments
  _oterminus_install "$@"
}

function _oterminus_install {
  emulate -L zsh
  [[ -z $2 ]] || builtin print -ru2 -- $2
  export OTERMINUS_SESSION=$$ OTERMINUS_SHELL="zsh $ZSH_VERSION"
  typeset -g _oterminus_{state,held,entered,line,last,status,used,doomed,protect}
  typeset -ga _oterminus_{keys,borrowed}

  function oterminus {
    _oterminus_restore_options
    _oterminus_wrapper "$@"
  }
  autoload -Uz add-zsh-hook
  add-zsh-hook preexec _oterminus_before
  add-zsh-hook precmd _oterminus_after
  add-zsh-hook zshexit _oterminus_exit
  zle -N oterminus-widget _oterminus_widget
  ! _oterminus_lacks_letters || _oterminus_keep_bytes
  if [[ -n $1 ]]; then _oterminus_bind $1; else unset OTERMINUS_KEY_CLASH; fi
}
