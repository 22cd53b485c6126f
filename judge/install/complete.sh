#!/bin/sh
# Usage: complete.sh PROGRAM [WORD...] PARTIAL
# Prints what PARTIAL could become after those words, a line each, as the program's --help tells it. The last line is
# ":files" if a path would do too. The completions for bash and zsh both call this.
program=$1
shift

commands() { echo "$help" | awk '/^Commands:/ { on = 1; next } !/^  / { on = 0 } on { print $1 }'; }
options() { echo "$help" | awk '/^  --/ { print $1 }'; }
placeholder() { echo "$help" | awk -v option="$1" '$1 == option && $2 ~ /^[A-Z]|\|/ { print $2 }'; }

# The placeholders of the operands, from the first line of the usage.
operand() {
    echo "$help" | sed -n 's/\[OPTIONS\]//; s/--[a-z-]* [A-Z]*//g; s/[][().|]/ /g; s/^Usage: //p' |
        tr -s ' ' '\n' | grep '^[A-Z]' | sed -n "$1p"
}

values() {
    case $1 in
    RULES) "$program" rules && echo :files ;;
    PROBLEM) "$program" problem list | awk '/^[a-z0-9]/ { print $1 }' && echo :files ;;
    *\|*) echo "$1" | tr '|' '\n' ;;
    N | X | SECONDS | MB) ;;
    *) echo :files ;;
    esac
}

command='' wanted='' operands=0
help=$("$program" --help) || exit
while [ $# -gt 1 ]; do
    if [ "$1" = = ]; then
        : # bash splits --option=value in three
    elif [ -n "$wanted" ]; then
        wanted=
    elif [ "${1#--}" != "$1" ]; then
        wanted=$(placeholder "$1")
    elif [ $operands = 0 ] && commands | grep -qxF -e "$1"; then
        command="$command $1"
        # shellcheck disable=SC2086 # one word a command
        help=$("$program" $command --help) || exit
    else
        operands=$((operands + 1))
    fi
    shift
done

if [ -n "$wanted" ]; then
    values "$wanted"
elif [ "${1#-}" != "$1" ]; then
    options
    [ -n "$command" ] || printf '%s\n' --help --version
elif [ $operands = 0 ] && [ -n "$(commands)" ]; then
    commands
else
    values "$(operand $((operands + 1)))"
fi
