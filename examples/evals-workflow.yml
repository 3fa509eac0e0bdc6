# Copy this to .github/workflows/. It expects lab.toml and cases.jsonl in your repository, and
# wolfagents in requirements.txt. To make the baseline, or to accept a change, run:
#   wolfagents eval decisions --cases cases.jsonl --config lab.toml --json > baseline.json
name: evals
on: pull_request
permissions:
  contents: read
jobs:
  decisions:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - run: >
          wolfagents eval decisions --cases cases.jsonl --config lab.toml
          --baseline baseline.json --junit evals.xml --markdown "$GITHUB_STEP_SUMMARY"
        env:
          DEEPSEEK_API_KEY: ${{ secrets.DEEPSEEK_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: evals
          path: evals.xml
