# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 5m

tests:
  - name: a leak in several instances
    interval: 5m
    input_series:
      - series: genaware_leak{job="pods", instance="a", folder="/c", program="shop.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: 1x20
      - series: genaware_leak{job="pods", instance="b", folder="/c", program="shop.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: 1x20
      # The same field in another program, another field, and a cache that is full after 20 minutes.
      - series: genaware_leak{job="pods", instance="c", folder="/c", program="mail.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: 1x20
      - series: genaware_leak{job="pods", instance="a", folder="/c", program="shop.dll", holder="Shop.Log._rows", fingerprint="f2"}
        values: 1x20
      - series: genaware_leak{job="pods", instance="a", folder="/c", program="shop.dll", holder="Shop.Prices._cache", fingerprint="f3"}
        values: 1x4 stale
      - series: genaware_leak{job="pods", instance="b", folder="/c", program="shop.dll", holder="Shop.Prices._cache", fingerprint="f3"}
        values: 1x4 stale
    alert_rule_test:
      - alertname: GenawareLeakInSeveralInstances
        eval_time: 20m
      - alertname: GenawareLeakInSeveralInstances
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: pods, instance: a, folder: /c, program: shop.dll, holder: Shop.Orders._seen, fingerprint: f1}
            exp_annotations:
              summary: Shop.Orders._seen leaks in several instances of shop.dll
              description: "For the line to change, run on a: genaware leaks /c"
          - exp_labels: {severity: warning, job: pods, instance: b, folder: /c, program: shop.dll, holder: Shop.Orders._seen, fingerprint: f1}
            exp_annotations:
              summary: Shop.Orders._seen leaks in several instances of shop.dll
              description: "For the line to change, run on b: genaware leaks /c"

  - name: a new leak since a deployment
    interval: 5m
    input_series:
      # The pod "new" replaces "old" after 30 hours. It has one leak that "old" had, and one more.
      - series: genaware_start_timestamp_seconds{job="pods", instance="old", folder="/c", program="shop.dll"}
        values: 0x359 stale
      - series: genaware_leak{job="pods", instance="old", folder="/c", program="shop.dll", holder="Shop.Log._rows", fingerprint="f2"}
        values: 1x359 stale
      - series: genaware_start_timestamp_seconds{job="pods", instance="new", folder="/c", program="shop.dll"}
        values: _x360 108000x400
      - series: genaware_leak{job="pods", instance="new", folder="/c", program="shop.dll", holder="Shop.Log._rows", fingerprint="f2"}
        values: _x362 1x398
      - series: genaware_leak{job="pods", instance="new", folder="/c", program="shop.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: _x362 1x398
      # A service that was not watched before, and one that begins to leak with no deployment.
      - series: genaware_start_timestamp_seconds{job="pods", instance="first", folder="/c", program="mail.dll"}
        values: _x360 108000x100
      - series: genaware_leak{job="pods", instance="first", folder="/c", program="mail.dll", holder="Mail.Outbox._sent", fingerprint="f4"}
        values: _x362 1x98
      - series: genaware_start_timestamp_seconds{job="pods", instance="steady", folder="/c", program="feed.dll"}
        values: 0x760
      - series: genaware_leak{job="pods", instance="steady", folder="/c", program="feed.dll", holder="Feed.Reader._items", fingerprint="f5"}
        values: _x362 1x398
    alert_rule_test:
      - alertname: GenawareNewLeakSinceDeployment
        eval_time: 31h
        exp_alerts:
          - exp_labels: {severity: warning, job: pods, instance: new, folder: /c, program: shop.dll, holder: Shop.Orders._seen, fingerprint: f1}
            exp_annotations:
              summary: Shop.Orders._seen has begun to leak in shop.dll since a deployment
              description: "For the line to change, run on new: genaware leaks /c"
      - alertname: GenawareNewLeakSinceDeployment
        eval_time: 56h

  - name: under an hour to the limit
    interval: 5m
    input_series:
      - series: genaware_leak{job="node", instance="a", folder="/c", process="1", program="shop.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: 1x20
      - series: genaware_time_to_limit_seconds{job="node", instance="a", folder="/c", process="1", program="shop.dll"}
        values: 4800-300x15
      # A neighbour that has a day left.
      - series: genaware_leak{job="node", instance="a", folder="/c", process="2", program="shop.dll", holder="Shop.Orders._seen", fingerprint="f1"}
        values: 1x20
      - series: genaware_time_to_limit_seconds{job="node", instance="a", folder="/c", process="2", program="shop.dll"}
        values: 86400-300x20
    alert_rule_test:
      - alertname: GenawareLimitWithinAnHour
        eval_time: 20m
      - alertname: GenawareLimitWithinAnHour
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: node, instance: a, folder: /c, process: "1", program: shop.dll, holder: Shop.Orders._seen, fingerprint: f1}
            exp_annotations:
              summary: Shop.Orders._seen leaks in shop.dll, which has 50m 0s left until its memory limit
              description: "For the line to change, run on a: genaware leaks /c"
