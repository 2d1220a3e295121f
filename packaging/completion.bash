# Completion of genaware for bash.
# shellcheck shell=bash

# _genaware_offer KIND WORD, where KIND is a value or an operand as the help names it.
_genaware_offer() {
    local choices=()
    case $1 in
    COMMAND...) choices=(-c) ;;
    '[COMMAND]') choices=(-W "$(_genaware_commands)") ;;
    PID) choices=(-W "$(cd /proc && echo [0-9]*)") ;;
    FOLDER) choices=(-d) ;;
    *DUMP* | *FILE* | OLD*) choices=(-f) ;;
    *) return 0 ;;
    esac
    [[ ${choices[0]} == -W ]] || compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$2")
}

_genaware() {
    local word=${COMP_WORDS[COMP_CWORD]} operands='' value='' flags_ended='' i
    local -A flags=()
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W "$(_genaware_commands) --help --version" -- "$word")
        return
    fi

    _genaware_describe "${COMP_WORDS[1]}"
    for ((i = 2; i < COMP_CWORD; i++)); do
        local earlier=${COMP_WORDS[i]}
        if [[ -n $value ]]; then
            # Bash splits --flag=value into three words.
            [[ $earlier == = ]] || value=
        elif [[ -z $flags_ended && $earlier == -- ]]; then
            flags_ended=yes
        elif [[ -z $flags_ended && $earlier == -?* ]]; then
            value=${flags[$earlier]-}
        elif [[ $operands == COMMAND... ]]; then
            flags_ended=yes operands=FILE
        fi
    done

    if [[ -n $value ]]; then
        _genaware_offer "$value" "${word#=}"
    elif [[ -z $flags_ended && $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${!flags[*]}" -- "$word")
    else
        _genaware_offer "$operands" "$word"
    fi
}

complete -F _genaware genaware

# The build adds _genaware_commands and _genaware_describe, from the table of commands.
