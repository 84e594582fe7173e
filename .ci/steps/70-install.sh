#!/usr/bin/env bash
# Installs the command from the packaged crate and from a git URL, and runs each copy in an empty
# folder. With --release it builds as users do, which takes some minutes more, and runs every claim.
set -euo pipefail

project=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [[ ${1:-} == --release ]]; then
    build=() claims=() experiment=(all --quick)
else
    build=(--locked --debug --config profile.dev.package.banditcheck.opt-level=0)
    claims=('liu.potential*' ghosh.miss --effort quick) experiment=(liu-simulation --quick)
fi

try() {
    cargo install --quiet "${build[@]}" --root "$scratch/root" --target-dir "$project/target" "$@"
    mkdir "$scratch/empty"
    (
        cd "$scratch/empty"
        ../root/bin/banditcheck verify "${claims[@]}" | grep -F 'Every verdict is the expected one'
        ../root/bin/banditcheck reproduce "${experiment[@]}" --report report | grep -F 'mean regret'
        test -s report/index.html
    )
    rm -r "$scratch/root" "$scratch/empty"
}

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
tar -xzf "$scratch"/package/banditcheck-*.crate -C "$scratch"
try --path "$scratch"/banditcheck-*/

# A repository of its own, so that changes which are not yet committed count too.
git=(git --git-dir "$scratch/repository" --work-tree "$project" -c user.name=test -c user.email=test)
git init --quiet --bare "$scratch/repository"
"${git[@]}" add --all
"${git[@]}" commit --quiet --no-gpg-sign --message "The tree under test"
try --git "file://$scratch/repository"
