# Checked with actionlint. It has never run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - name: Make room for the conda environments
        # A runner promises only 14 GB, and saving the cache needs room for its archive too.
        run: sudo rm -rf /usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/vst
            ~/.cache/huggingface
          # No restore-keys: nothing removes an outdated environment, so the cache would only grow.
          key: debian12-${{ hashFiles('envs/*.yaml', 'workflow/scripts/vst/launch/conda.py') }}

      - name: Run the checks and tests
        # In Debian, since Ubuntu's chromium is a snap, which cannot open the tests' files in /tmp.
        # --init reaps the processes that the tests kill.
        run: |
          mkdir -p ~/.cache
          docker run --rm --init --shm-size 2g \
            --volume "$PWD:/vst" --volume "$HOME/.cache:/root/.cache" --workdir /vst \
            python:3.11-bookworm \
            sh -c 'git config --global safe.directory "*" && .ci/run'

      - name: Let the runner read what the container cached
        run: sudo chown -R "$USER" ~/.cache
