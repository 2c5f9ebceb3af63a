# Copy to .github/workflows/hotspots.yml. It marks the hot code that a pull request touches.
# The repository holds the report, perf/report.txt, and the commit that was profiled, in
# perf/commit. Write ovannotate's repository below: a variable would be empty for a fork.
name: Hotspots
on: pull_request
permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write
jobs:
  hotspots:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # By default this is a merge with the base, whose lines are not those of the diff.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0 # --profiled-at and --diff read the history
      - uses: actions/checkout@v4
        with:
          repository: OWNER/ovannotate
          path: .ovannotate
      - name: Build ovannotate
        run: |
          mv .ovannotate "$RUNNER_TEMP/ovannotate"
          cd "$RUNNER_TEMP/ovannotate"
          scripts/setup
          ninja -C build ovannotate
          echo "$PWD/build" >> "$GITHUB_PATH"
      - name: Annotate the change
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          profile=(perf/report.txt --profiled-at "$(cat perf/commit)")
          ovannotate "${profile[@]}" --diff "$BASE" --format github
          ovannotate "${profile[@]}" --diff "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
          ovannotate "${profile[@]}" --format sarif > "$RUNNER_TEMP/hotspots.sarif"
      # Leave this step out where code scanning is not enabled.
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/hotspots.sarif
          category: ovannotate
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
