# With nothing to offer, Bash completes file names.
_bunkai() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local first=${COMP_WORDS[1]} name choices=
    local options=${_bunkai_options["$first ${COMP_WORDS[2]-}"]-${_bunkai_options["${first:-?}"]-}}
    if ((COMP_CWORD == 1)); then
        for name in "${!_bunkai_options[@]}"; do choices+=" ${name%% *}"; done
    elif [[ $before == --profile ]]; then
        choices=$("$1" profiles --json 2>/dev/null | sed -n 's/^ *"name": "\(.*\)",$/\1/p')
        mapfile -t COMPREPLY < <(compgen -W "$choices" -f -- "$word")
        compopt -o filenames 2>/dev/null
        return
    elif [[ $word == -* && "$options " != *" $before= "* ]]; then
        choices=${options//=/}
    elif ((COMP_CWORD == 2)); then
        for name in "${!_bunkai_options[@]}"; do
            [[ $name == "$first "* ]] && choices+=" ${name#* }"
        done
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

complete -o default -F _bunkai bunkai
