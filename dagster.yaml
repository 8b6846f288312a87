# Dagster's instance. `headtohead ui` and `run` copy this into warehouse/dagster/.
telemetry:
  enabled: false
nux:
  enabled: false

# Runs take turns under the project's own lock, so a killed one must not hold a place in the queue.
concurrency:
  runs:
    max_concurrent_runs: -1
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
