# Retrains whenever main changes, and moves the alias `champion` only to a better model.
# It runs once the repository has the variable MLFLOW_TRACKING_URI; see docs/experiments.md.
name: retrain

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  promote:
    if: vars.MLFLOW_TRACKING_URI != ''
    runs-on: ubuntu-latest
    env:
      MLFLOW_TRACKING_URI: ${{ vars.MLFLOW_TRACKING_URI }}
      MLFLOW_TRACKING_USERNAME: ${{ secrets.MLFLOW_TRACKING_USERNAME }}
      MLFLOW_TRACKING_PASSWORD: ${{ secrets.MLFLOW_TRACKING_PASSWORD }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # In a project from `wikilm init`, install wikilm here as you did at home.
      - run: make setup && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      - name: Train
        run: |
          if [ -n "$(dvc remote list)" ]; then dvc pull --allow-missing; fi
          dvc repro
      - name: Promote
        # The status 3 means that the champion stays, which is no failure.
        run: |
          echo '```' >> "$GITHUB_STEP_SUMMARY"
          wikilm promote --name wiki >> "$GITHUB_STEP_SUMMARY" || [ $? = 3 ]
