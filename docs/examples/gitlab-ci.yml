# Add to .gitlab-ci.yml. It lists the hot code that a merge request touches in its Code Quality
# widget. The repository holds the report, perf/report.txt, and the commit that was profiled, in
# perf/commit. The variable OVANNOTATE_URL is where to clone ovannotate from.
hotspots:
  image: debian:12
  variables:
    GIT_DEPTH: "0" # --profiled-at and --diff read the history
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab compares with the target branch, and shows nothing if that has no report.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 "$OVANNOTATE_URL" /opt/ovannotate
    - /opt/ovannotate/scripts/setup
    - ninja -C /opt/ovannotate/build ovannotate
  script:
    # On the default branch the diff is empty, so all that a merge request touches counts as new.
    - >
      /opt/ovannotate/build/ovannotate perf/report.txt --profiled-at "$(cat perf/commit)"
      --diff "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" --format gitlab > hotspots.json
  artifacts:
    reports:
      codequality: hotspots.json
