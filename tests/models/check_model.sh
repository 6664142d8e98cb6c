#!/usr/bin/env bash
# check_model.sh MODEL FAULT: searches all of a Spin model's states. With FAULT 0 it must find no error;
# with any other it must find the one planted there.
set -euo pipefail

model=$1 fault=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$model" "$folder/model.pml"
cd "$folder"

spin -DFAULT="$fault" -a model.pml
"${CC:-cc}" -w -DSAFETY -o pan pan.c
./pan -m100000 | tee report || true

if [[ $fault == 0 ]]; then
    grep -q 'errors: 0$' report && ! grep -Eq 'too small|not completed' report
else
    grep -Eq '^pan:1: (assertion violated|invalid end state)' report
fi
