#!/usr/bin/env bash
# Checks from the #include lines under a folder that each layer uses only those before it, and that
# plugins, samples and the command use only public headers.
set -euo pipefail
cd "${1:?usage: check_layers.sh FOLDER}"

layers=(core reflect object serial module subsystem mass engine)
declare -A rank
for index in "${!layers[@]}"; do
    rank[${layers[index]}]=$index
done

faults=0

# Prints the file of the repository that `#include` finds for a header, if any.
resolve() {
    local file=$1 header=$2 candidate
    for candidate in "${file%/*}/$header" "include/${header/%.gen.h/.h}" "src/$header"; do
        if [[ -f $candidate ]]; then
            realpath --relative-to=. "$candidate"
            return
        fi
    done
}

# Prints why `file` may not include `target`, if it may not.
objection() {
    local file=$1 target=$2 layer='^(src|include/keel)/([a-z_]+)/'
    if [[ $target == src/* && $file != src/* ]]; then
        echo "$target is private; use the headers in include/keel"
    elif [[ -n $target && $file =~ $layer ]]; then
        local user=${BASH_REMATCH[2]}
        if [[ ! $target =~ $layer ]]; then
            echo "$user may not use $target, which belongs to no layer"
            return
        fi
        local used=${BASH_REMATCH[2]}
        if [[ -z ${rank[$user]:-} || -z ${rank[$used]:-} ]]; then
            echo "$user or $used is not among the layers: ${layers[*]}"
        elif ((${rank[$used]} > ${rank[$user]})); then
            echo "$user may not use $used, which is built on it"
        elif [[ $user == mass && ($used == serial || $used == module) ]]; then
            echo "mass may not use $used, so that it works without a project"
        fi
    fi
}

while IFS=: read -r file line text; do
    header=${text#*[<\"]}
    reason=$(objection "$file" "$(resolve "$file" "${header%%[>\"]*}")")
    if [[ -n $reason ]]; then
        echo "$file:$line: error: $reason" >&2
        faults=$((faults + 1))
    fi
done < <(grep -rnsE --include='*.[ch]' --exclude-dir=build '^\s*#\s*include\s*[<"]' \
    include src plugins samples tools/keel)

((faults == 0))
