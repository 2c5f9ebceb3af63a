# bash completion for ovannotate. The options and rules come from the program itself.

_ovannotate() {
    local program=$1 current=$2 previous=$3 words='' word
    COMPREPLY=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return 0
    done
    case $previous in
    --format) words='terminal quickfix json html markdown sarif github gitlab rdjson patch' ;;
    --assume) words='no-overlap rounding all' ;;
    --sort) words='time coverage gain' ;;
    -e | --event) words='cpu-clock task-clock cycles' ;;
    --color) words='auto always never' ;;
    --columns) words='bytes display' ;;
    --explain | --disable | --fail-on) words=$("$program" --explain all | cut -d ' ' -f 1) ;;
    --diff | --profiled-at) words=$(git for-each-ref --format='%(refname:short)' 2>/dev/null) ;;
    --src | -p | -o | --output)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$current")
        return 0
        ;;
    *) [[ $current != -* ]] || words=$("$program" --help | grep -oE -- '--[a-z][a-z-]*' | sort -u) ;;
    esac
    if [[ ${COMP_CWORD:-0} -eq 1 && $current == [rl]* ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
        words='record lsp'
    fi
    for word in $words; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

complete -o default -F _ovannotate ovannotate
