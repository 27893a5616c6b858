# The hooks always run, so that tenon can see the deletions that pre-commit does not report.
- &check
  id: tenon-check
  name: tenon check
  description: Check game content, with a Tenon that pre-commit builds.
  entry: tenon pre-commit
  language: golang
  files: (?i)\.(toml|jsonc?|lua|ts|js|atlas|skel|png|jpe?g|webp|zip)$
  always_run: true
  require_serial: true
- <<: *check
  id: tenon-check-installed
  description: Check game content, with the Tenon on the PATH.
  language: system
