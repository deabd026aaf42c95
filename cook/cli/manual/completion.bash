# Bash completion for cellar. It reads commands, options and values from --help as it goes.
# shellcheck shell=bash

# _cellar_offer TYPED WORD...
_cellar_offer() {
    local typed=$1 word
    for word in "${@:2}"; do
        if [[ $word == "$typed"* ]]; then
            COMPREPLY+=("$word")
        fi
    done
}

# _cellar_offer_list TYPED DESCRIPTION, for a list with commas whose description names the items.
_cellar_offer_list() {
    local before=${1%"${1##*,}"} names
    read -ra names <<<"$(sed -E 's/^.*one of //; s/and any of //; s/,//g' <<<"$2")"
    _cellar_offer "$1" "${names[@]/#/$before}"
}

# _cellar_offer_value TYPED PLACEHOLDER [DESCRIPTION]. The shell completes and quotes paths.
_cellar_offer_value() {
    local choices choice
    IFS='|' read -ra choices <<<"$2"
    for choice in "${choices[@]}"; do
        case $choice in
        *FILE* | *SOURCE* | TRACE) compopt -o default ;;
        COOKED | DIR | FOLDER | OLD | NEW) compopt -o dirnames ;;
        NAME,...) _cellar_offer_list "$1" "$3" ;;
        *[[:upper:]]*) ;;
        *) _cellar_offer "$1" "$choice" ;;
        esac
    done
}

# _cellar_help PROGRAM [COMMAND]
_cellar_help() {
    LC_ALL=C "${1/#\~\//$HOME/}" "${@:2}" --help 2>/dev/null
}

_cellar() {
    local typed=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words help
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t words < <(_cellar_help "$1" | sed -nE '/^Commands:/,/^$/ s/^  (\S+).*/\1/p')
        _cellar_offer "$typed" "${words[@]}" --help --version
        return
    fi

    # The shell breaks --option=value into three words.
    if [[ $typed == = ]]; then
        typed=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    help=$(_cellar_help "$1" "${COMP_WORDS[1]}") || return 0
    local line with_value='^  ((-.), )?(--[a-z0-9-]+)=([^ ]+) +(.*)'
    while IFS= read -r line; do
        if [[ $previous == -* && $line =~ $with_value &&
            ($previous == "${BASH_REMATCH[2]}" || $previous == "${BASH_REMATCH[3]}") ]]; then
            _cellar_offer_value "$typed" "${BASH_REMATCH[4]}" "${BASH_REMATCH[5]}"
            return
        fi
    done <<<"$help"

    if [[ $typed == -* ]]; then
        mapfile -t words < <(sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")
        _cellar_offer "$typed" "${words[@]}"
    else
        # The usage line names the first argument after the program, the command and [OPTION...].
        _cellar_offer_value "$typed" "$(awk 'NR == 2 { print $4 }' <<<"$help")"
    fi
}

complete -F _cellar cellar
