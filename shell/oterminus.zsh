# OTerminus for zsh. Load it from ~/.zshrc with:  eval "$(oterminus init zsh)"
# This file only carries text between zsh and the binary; docs/shell.md describes their protocol.

# Sends an event and leaves the three fields of the answer in $reply.
function _oterminus_send {
  emulate -L zsh
  # Ctrl-C is for the binary. Untrapped it throws the line away, and a handler redraws the prompt too early.
  # This lasts until the function returns.
  trap '' INT
  _oterminus_used=1
  reply=("${(@0)$(
    builtin print -rN -- "$_oterminus_state" "$2" "$_oterminus_last" "$_oterminus_status" "${@:3}" |
      command oterminus __shell 1 zsh $1
  )}")
  (( $#reply > 3 ))
}

function _oterminus_widget {
  emulate -L zsh
  local -a reply names=(${(k)functions:#_*})
  local name
  for name in ${(k)aliases}; names+=("$name=$aliases[$name]")
  # A second press prints nothing, so the line can change where it stands.
  [[ $_oterminus_held == "+$BUFFER" ]] || zle -I
  _oterminus_held=
  _oterminus_send key "$BUFFER" $names || return 0
  _oterminus_state=$reply[2]
  case $reply[1] in
    (hold) _oterminus_held="+$BUFFER" ;;
    (insert)
      zle split-undo
      BUFFER=$reply[3]
      CURSOR=$#BUFFER
      ;;
  esac
}

# The hooks run under the user's options, since `emulate -L` would take back the change to NOMATCH.
function _oterminus_before {
  _oterminus_line=${1:-${3-}}
  # zsh would reject `oterminus what is big?` as a pattern that matches no file.
  if [[ $_oterminus_line == 'oterminus '* && -o nomatch ]]; then
    _oterminus_lenient=1
    unsetopt nomatch
  fi
  [[ -z $_oterminus_state ]] || _oterminus_report before "$_oterminus_line"
}

function _oterminus_after {
  local statuses="$? ${pipestatus[*]}"
  _oterminus_restore_nomatch
  [[ -z $_oterminus_line ]] || _oterminus_last=$_oterminus_line _oterminus_status=$statuses
  [[ -z $_oterminus_state ]] || _oterminus_report after ''
  _oterminus_state=$_oterminus_next _oterminus_next= _oterminus_line= _oterminus_held=
}

function _oterminus_exit {
  (( ZSH_SUBSHELL || ! _oterminus_used )) || _oterminus_report exit ''
}

function _oterminus_report {
  emulate -L zsh
  local -a reply
  if _oterminus_send "$@"; then _oterminus_state=$reply[2]; fi
}

function _oterminus_restore_nomatch {
  [[ -z $_oterminus_lenient ]] || setopt nomatch
  _oterminus_lenient=
}

function _oterminus_wrapper {
  local -a reply
  local result=0
  () {
    local -x OTERMINUS_WRAPPED=1
    if [[ " $* " == *' '(fix|save)' '* ]]; then
      local -x OTERMINUS_LINE=$_oterminus_line OTERMINUS_LAST=$_oterminus_last OTERMINUS_STATUS=$_oterminus_status
    fi
    command oterminus "$@"
  } "$@" || result=$?
  if (( ! ZSH_SUBSHELL )) && _oterminus_send collect ''; then
    case ${reply[@]:0:1} in
      (cd) builtin cd -- "${reply[@]:2:1}" || result=$? ;;
      (insert)
        _oterminus_next=${reply[@]:1:1}
        builtin print -rz -- "${reply[@]:2:1}"
        ;;
    esac
  fi
  return $result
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
  emulate -L zsh
  [[ -z $2 ]] || builtin print -ru2 -- $2
  export OTERMINUS_SESSION=$$ OTERMINUS_SHELL="zsh $ZSH_VERSION"
  typeset -g _oterminus_{state,next,held,line,last,status,lenient,used}

  function oterminus {
    _oterminus_restore_nomatch
    _oterminus_wrapper "$@"
  }
  autoload -Uz add-zsh-hook
  add-zsh-hook preexec _oterminus_before
  add-zsh-hook precmd _oterminus_after
  add-zsh-hook zshexit _oterminus_exit
  zle -N oterminus-widget _oterminus_widget
  if [[ -n $1 ]]; then _oterminus_bind $1; else unset OTERMINUS_KEY_CLASH; fi
}
