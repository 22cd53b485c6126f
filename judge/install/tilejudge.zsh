#compdef tilejudge
local -a before found
before=("${(@)words[2,CURRENT-1]}")
compset -P '--[a-z-]##=' && before+=("${IPREFIX%=}")
found=(${(f)"$("@HOME@/complete.sh" "@HOME@/bin/tilejudge" "${before[@]}" "$PREFIX" 2>/dev/null)"})
local -a kinds
kinds=("words:word:(${found:#:files})")
[[ $found[-1] == :files ]] && kinds+=('files:file:_files')
_alternative "${kinds[@]}"
