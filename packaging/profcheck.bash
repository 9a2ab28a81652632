# shellcheck shell=bash
# Completion for profcheck. It asks the command for its options and rules.

_profcheck_words() { mapfile -t COMPREPLY < <(compgen -W "$*" -- "$current"); }

_profcheck() {
    local program=$1 current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    program=${program/#\~/$HOME}
    # Bash cuts --option=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    # An empty reply makes bash complete a path.
    COMPREPLY=()
    case $previous in
    --format) _profcheck_words text json cbor github junit ;;
    --expect) _profcheck_words ir cs-ir front-end coverage memprof sample contextual ;;
    --sandbox) _profcheck_words require auto off ;;
    --llvm) _profcheck_words {3..23} ;;
    --memprof-version) _profcheck_words {0..4} ;;
    --pointer-size) _profcheck_words 4 8 ;;
    --byte-order) _profcheck_words little big ;;
    --to)
        _profcheck_words instr-{raw,indexed,text} memprof-{raw,yaml} \
            sample-{text,binary,compact,ext,gcc} coverage-map contextual{,-yaml} cbor
        ;;
    --ignore) _profcheck_words "$("$program" explain | awk '$2 == "warning" { print $1 }')" ;;
    explain) _profcheck_words "$("$program" explain | awk '{ print $1 }')" ;;
    *)
        if [[ $current == -* ]]; then
            _profcheck_words "$("$program" --help | grep -oE -- '--[a-z][a-z0-9-]+' | sort -u)"
        elif ((COMP_CWORD == 1)); then
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(
                compgen -W "check merge coverage diff info dump convert explain llvm-profdata" -- "$current"
                compgen -f -- "$current"
            )
        fi
        ;;
    esac
}

complete -o default -o bashdefault -F _profcheck profcheck
