# Bash completion for flipdrop. Options and their choices are read from --help.

# The words that can follow the command $1.
_flipdrop_subcommands() {
    case $1 in
    "") echo blocks othello backends check bench fuzz corpus compare regress report stress cluster ;;
    blocks) echo solve gen ;;
    othello) echo replay gen perft ;;
    corpus) echo add minimize merge ;;
    stress) echo blocks othello ;;
    cluster) echo submit run merge ;;
    esac
}

# The lines of the command's --help that describe an option, from the option on.
_flipdrop_option_lines() {
    "$@" --help 2>/dev/null | sed -nE 's/^ {2,6}(-[a-z], )?(--[a-z])/\2/p'
}

_flipdrop() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 command=() word choices
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == -- && ${command[0]-} == cluster ]]; then
            command=()
        elif [[ " $(_flipdrop_subcommands "${command[*]}") " == *" $word "* && $word ]]; then
            command+=("$word")
        fi
    done
    # Bash splits --size=6 into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $current == -* ]]; then
        choices="--help $(_flipdrop_option_lines "$program" "${command[@]}" | cut -d ' ' -f 1)"
    elif [[ $previous == --backend ]]; then
        choices="auto $("$program" backends 2>/dev/null)"
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        choices=$(_flipdrop_option_lines "$program" "${command[@]}" |
            sed -nE "s/^$previous \{?([a-z0-9-]+([|,][a-z0-9-]+)+).*/\1/p" | tr '|,' '  ')
    else
        choices=$(_flipdrop_subcommands "${command[*]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current" | sort -u)
}

complete -o default -F _flipdrop flipdrop
