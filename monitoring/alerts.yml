# Prometheus rules for the series of `genaware metrics`. A service is one program in one job.
# Each alert has the labels of one leak in one process, so group them by `holder` in Alertmanager.
groups:
  - name: genaware
    rules:
      - record: program:genaware_leak:count
        expr: count by (job, program, holder, fingerprint) (genaware_leak)

      # A cache that fills after a start looks like a leak, so `for` has to outlast your warm-up.
      - alert: GenawareLeakInSeveralInstances
        expr: genaware_leak and on (job, program, fingerprint) program:genaware_leak:count >= 2
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.holder }} leaks in several instances of {{ $labels.program }}"
          description: "For the line to change, run on {{ $labels.instance }}: genaware leaks {{ $labels.folder }}"

      # The process started within the last day. The service was watched a day ago, and did not
      # have this leak in the week before that.
      - alert: GenawareNewLeakSinceDeployment
        expr: |
          genaware_leak
            and ignoring (holder, fingerprint) time() - genaware_start_timestamp_seconds < 24 * 3600
            and on (job, program) genaware_start_timestamp_seconds offset 1d
            unless on (job, program, fingerprint) max_over_time(program:genaware_leak:count[7d] offset 1d)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.holder }} has begun to leak in {{ $labels.program }} since a deployment"
          description: "For the line to change, run on {{ $labels.instance }}: genaware leaks {{ $labels.folder }}"

      - alert: GenawareLimitWithinAnHour
        expr: genaware_leak * ignoring (holder, fingerprint) group_left genaware_time_to_limit_seconds < 3600
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.holder }} leaks in {{ $labels.program }}, which has {{ $value | humanizeDuration }} left until its memory limit"
          description: "For the line to change, run on {{ $labels.instance }}: genaware leaks {{ $labels.folder }}"
