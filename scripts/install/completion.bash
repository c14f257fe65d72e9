# Bash completion for flipdrop.

# Lines of COMMAND:WORD:CHOICES, for each word that can follow a command.
_flipdrop_words='
@WORDS@'

# What can follow the command $1: its subcommands and options, or the choices of option $2.
_flipdrop_after() {
    local command word choices
    while IFS=: read -r command word choices; do
        if [[ $command == "$1" || ($word == -* && $1 == "$command "*) ]]; then
            case $2 in
            "") echo "$word" ;;
            "$word") echo "${choices//|/ }" ;;
            esac
        fi
    done <<<"$_flipdrop_words"
}

_flipdrop() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 command="" word choices
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == -- && $command == cluster* ]]; then
            command=""
        elif [[ $word == [a-z]* && $_flipdrop_words == *$'\n'"$command:$word:"* ]]; then
            command+="${command:+ }$word"
        fi
    done
    # Bash splits --size=6 into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $current == -* ]]; then
        choices="--help $(_flipdrop_after "$command" "")"
    elif [[ $previous == --backend ]]; then
        choices="auto $("$program" backends 2>/dev/null)"
    elif [[ $previous == --?* ]]; then
        choices=$(_flipdrop_after "$command" "$previous")
    else
        choices=$(_flipdrop_after "$command" "" | grep -v '^-')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current" | sort -u)
}

complete -o default -F _flipdrop flipdrop
