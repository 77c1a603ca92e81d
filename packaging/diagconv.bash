# shellcheck shell=bash
# Completion for diagconv. Commands, options and plugins are asked of the program itself.

_diagconv_words() {
    local program=$1 previous=$2 command=$3 current=$4
    case $previous in
    --axis) echo packets cycles time ;;
    --to) "$program" convert --help | sed -n '/^Outputs/,/^$/s/^  \([a-z]*\).*/\1/p' ;;
    --format) "$program" plugins | sed -n 's/^\([a-z0-9_]*\) .*, reader of .*/\1/p' ;;
    --set) "$program" plugins | sed -n 's/^ *--set \([^=]*=\).*/\1/p' ;;
    *)
        if [[ $current == -* ]]; then
            "$program" ${command:+"$command"} --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
        elif [[ -z $command ]]; then
            "$program" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\).*/\1/p'
        elif [[ $previous == plugins ]]; then
            echo check
        fi
        ;;
    esac 2>/dev/null
}

_diagconv() {
    local current=$2 previous=$3 command='' listed=''
    ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]] && command=${COMP_WORDS[1]}
    [[ $previous == --to && $current == *,* ]] && listed=${current%,*},
    local words
    words=$(_diagconv_words "$1" "$previous" "$command" "$current")
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${current#"$listed"}")
    if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace; fi
}

complete -o default -F _diagconv diagconv
