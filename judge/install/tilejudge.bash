# shellcheck shell=bash
# Completion of tilejudge, for bash.
_tilejudge() {
    local word partial=${COMP_WORDS[COMP_CWORD]#=}
    COMPREPLY=()
    while IFS= read -r word; do
        if [ "$word" = :files ]; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        elif [[ $word == "$partial"* ]]; then
            COMPREPLY+=("$word")
        fi
    done < <("@HOME@/complete.sh" "@HOME@/bin/tilejudge" "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$partial" 2>/dev/null)
}
complete -F _tilejudge tilejudge
