# Add to .gitlab-ci.yml. It lists the hot code that a merge request touches in its Code Quality
# widget. The repository holds the report, perf/report.txt, and the commit that was profiled, in
# perf/commit. The variable OVANNOTATE_URL is where to clone ovannotate from.
#
# The job has no `rules`, so it joins the pipelines that you have. A rule for merge requests would
# give it a pipeline of its own, and that one's success would let failing tests merge.
hotspots:
  image: debian:12
  variables:
    GIT_DEPTH: "0" # --profiled-at and --diff read the history
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$OVANNOTATE_URL" /opt/ovannotate
    - /opt/ovannotate/scripts/setup
    - ninja -C /opt/ovannotate/build ovannotate
    - export PATH="/opt/ovannotate/build:$PATH"
  script:
    # GitLab compares with the default branch's report. There the diff is empty, so all that a merge
    # request touches counts as new.
    - |
      git fetch --quiet origin "$CI_DEFAULT_BRANCH"
      base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$(git rev-parse FETCH_HEAD)}
      ovannotate perf/report.txt \
        --profiled-at "$(cat perf/commit)" --diff "$base" --format gitlab > hotspots.json
  artifacts:
    reports:
      codequality: hotspots.json
