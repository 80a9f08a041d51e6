#!/usr/bin/env bash
# Usage: tiny-pipeline.sh [BASE]
# Runs the pipeline on the sample corpus at the commit BASE and at HEAD, in a scratch clone, and prints
# their comparison as Markdown. Fails unless HEAD's model beats the unigram model.
set -euo pipefail
base=${1:-}
export PATH="$PWD/.venv/bin:$PATH"
head=$(git rev-parse HEAD)
clone=$(mktemp -d)
trap 'rm -rf "$clone"' EXIT
git clone --quiet --shared --no-checkout . "$clone"
cd "$clone"

# Whatever the project's own params train on, and for however long, this run stays tiny.
train_at() {
  git checkout --quiet --force --detach "$1" &&
    PYTHONPATH=src wikilm recipe default && wikilm source examples/sample-wiki.xml && dvc repro
}

if [ -n "$base" ] && train_at "$base" >&2; then
  git add --all
  git -c user.name=ci -c user.email=ci@example.org commit --quiet --allow-empty --message "Results of the base"
  base=$(git rev-parse HEAD)
else
  base=
fi
train_at "$head" >&2

echo "## Metrics on the sample corpus"
if [ -n "$base" ]; then
  git tag --force base "$base" >&2
  wikilm compare --markdown base workspace
  echo
  dvc metrics diff --md --all base
else
  echo "There is no base result to compare with."
  echo
  dvc metrics show --md metrics/evaluate.json
fi
wikilm summary --strict >&2
