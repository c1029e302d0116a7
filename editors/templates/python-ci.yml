# Fails a change that makes the editor worse than the committed baseline.
name: segsim
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Commit segsim's wheel beside suite.yaml, or put git+URL of its repository in its place. Add what your editor needs.
      - run: python -m pip install pytest ./segsim-VERSION-py3-none-any.whl
      - run: python -m pytest --junitxml=segsim-runs/junit.xml
      # The reports show slices of the scans, unless the test gives images=False.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: segsim-reports
          path: segsim-runs/*/report.html
