# Dagster's instance. `headtohead ui` and `run` copy this into warehouse/dagster/.
telemetry:
  enabled: false
nux:
  enabled: false

# Leagues run side by side, and two runs of one league take turns.
concurrency:
  runs:
    max_concurrent_runs: 4
    tag_concurrency_limits:
      - key: dagster/partition
        value:
          applyLimitPerUniqueValue: true
        limit: 1
run_monitoring:
  enabled: true
  max_runtime_seconds: 21600

compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  schedule:
    purge_after_days: 90
  sensor:
    purge_after_days:
      skipped: 1
      failure: 7
      success: 30
