# Bash completion for gamecensus. It reads the program's own help, so it knows every command and key.

# Prints the first word of each entry under a heading of the help on standard input.
_gamecensus_entries() {
    sed -n "/^$1:\$/,/^\$/s/^  \\([^ ]*\\).*/\\1/p"
}

_gamecensus() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 help words=
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | _gamecensus_entries Commands) --help --version"
    else
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $current == -* ]]; then
            words=$(sed -nE 's/^  (-[a-z], )?(--[a-z-]+).*/\1\2/p' <<<"$help" | tr -d ,)
        elif [[ $previous == --table ]]; then
            words=$(_gamecensus_entries Tables <<<"$help")
        elif [[ $previous == --kernel ]]; then
            words="auto $(_gamecensus_entries Kernels <<<"$help")"
        elif [[ $previous =~ ^--[a-z-]+$ ]]; then
            words=$(sed -nE "/^  $previous WORD/{s/ \\([^()]*\\)\$//; s/.*: //; s/,//g; p}" <<<"$help")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _gamecensus gamecensus
