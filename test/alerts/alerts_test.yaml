# Run with make test-alerts. Each case has a series that must fire and others that must not.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: an app without a pod fires, also through a change of leader, and a short gap does not
    interval: 1m
    input_series:
      - {series: 'functionapp_serving{namespace="a", app="down", pod="old"}', values: 1 0 0 stale}
      - {series: 'functionapp_serving{namespace="a", app="down", pod="new"}', values: _ _ _ 0 0}
      - {series: 'functionapp_serving{namespace="a", app="restarted", pod="new"}', values: 1 1 0 1 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: FunctionAppNotServing
      - eval_time: 3m
        alertname: FunctionAppNotServing
        exp_alerts:
          - exp_labels: {namespace: a, app: down, severity: critical}
            exp_annotations:
              summary: a/down has no pod that answers.
              description: Run kubectl fnapp status down -n a

  - name: an app that lacks pods for minutes fires, and one burst does not
    interval: 1m
    input_series:
      - {series: 'functionapp_scaling_limited{namespace="a", app="busy", reason="Overloaded"}', values: 1x5}
      - {series: 'functionapp_scaling_limited{namespace="a", app="burst", reason="Overloaded"}', values: 1 1 stale}
    alert_rule_test:
      - eval_time: 4m
        alertname: FunctionAppScalingLimited
        exp_alerts:
          - exp_labels: {namespace: a, app: busy, reason: Overloaded, severity: warning}
            exp_annotations:
              summary: "a/busy needs more pods than it may have: Overloaded."
              description: Run kubectl fnapp status busy -n a

  - name: errors and timeouts fire by their share, given enough of them
    interval: 1m
    input_series:
      - {series: 'functionapp_calls_total{namespace="a", app="failing"}', values: 0+100x30}
      - {series: 'functionapp_errors_total{namespace="a", app="failing"}', values: 0+10x30}
      - {series: 'functionapp_timeouts_total{namespace="a", app="failing"}', values: 0+0x30}
      - {series: 'functionapp_calls_total{namespace="a", app="slow"}', values: 0+100x30}
      - {series: 'functionapp_errors_total{namespace="a", app="slow"}', values: 0+2x30}
      - {series: 'functionapp_timeouts_total{namespace="a", app="slow"}', values: 0+2x30}
      - {series: 'functionapp_calls_total{namespace="a", app="seldom"}', values: 0+0.2x30}
      - {series: 'functionapp_errors_total{namespace="a", app="seldom"}', values: 0+0.2x30}
      - {series: 'functionapp_timeouts_total{namespace="a", app="seldom"}', values: 0+0.2x30}
      - {series: 'functionapp_calls_total{namespace="a", app="idle"}', values: 0+0x30}
      - {series: 'functionapp_errors_total{namespace="a", app="idle"}', values: 0+0x30}
    alert_rule_test:
      - eval_time: 25m
        alertname: FunctionAppErrors
        exp_alerts:
          - exp_labels: {namespace: a, app: failing, severity: critical}
            exp_annotations:
              summary: a/failing fails 10% of its calls.
              description: Run kubectl fnapp logs failing -n a
      - eval_time: 25m
        alertname: FunctionAppTimeouts
        exp_alerts:
          - exp_labels: {namespace: a, app: slow, severity: warning}
            exp_annotations:
              summary: a/slow runs out of time in 2% of its calls.
              description: Run kubectl fnapp logs slow -n a

  - name: a rejected or stuck rollout fires, and one that someone ended or holds does not
    interval: 1m
    input_series:
      - {series: 'functionapp_status{namespace="a", app="broken", phase="Failed", reason="LoadFailed"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="a", app="aborted", phase="Failed", reason="Aborted"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="a", app="back", phase="Failed", reason="RolledBack"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="a", app="fine", phase="Ready", reason="Deployed"}', values: 1+0x10}
      - {series: 'functionapp_rollout_stage_start_timestamp_seconds{namespace="a", app="stuck", stage="Shifting"}', values: 60+0x10}
      - {series: 'functionapp_rollout_stage_start_timestamp_seconds{namespace="a", app="gate", stage="AwaitingPromotion"}', values: 60+0x10}
    alert_rule_test:
      - eval_time: 6m
        alertname: FunctionAppStalled
        exp_alerts:
          - exp_labels: {namespace: a, app: broken, reason: LoadFailed, severity: warning}
            exp_annotations:
              summary: "a/broken does not run what its spec says: LoadFailed."
              description: Run kubectl fnapp status broken -n a
      - eval_time: 5m
        alertname: FunctionAppRolloutStuck
      - eval_time: 7m
        alertname: FunctionAppRolloutStuck
        exp_alerts:
          - exp_labels: {namespace: a, app: stuck, severity: warning}
            exp_annotations:
              summary: Some router has not taken the new route of a/stuck.
              description: Run kubectl fnapp status stuck -n a

  - name: a full quota, a failed tenant and a stuck cleanup fire
    interval: 1m
    input_series:
      - {series: 'functionapp_tenant_quota_used{tenant="a", resource="limits.cpu"}', values: 3.8+0x20}
      - {series: 'functionapp_tenant_quota_limit{tenant="a", resource="limits.cpu"}', values: 4+0x20}
      - {series: 'functionapp_tenant_quota_used{tenant="a", resource="pods"}', values: 5+0x20}
      - {series: 'functionapp_tenant_quota_limit{tenant="a", resource="pods"}', values: 10+0x20}
      - {series: 'functionapp_tenant_quota_used{tenant="a", resource="services.nodeports"}', values: 0+0x20}
      - {series: 'functionapp_tenant_quota_limit{tenant="a", resource="services.nodeports"}', values: 0+0x20}
      - {series: 'functionapp_tenant_status{tenant="taken", phase="Failed", reason="NamespaceTaken"}', values: 1+0x20}
      - {series: 'functionapp_tenant_status{tenant="over", phase="Expired", reason="Expired"}', values: 1+0x20}
      - {series: 'functionapp_cleanup_status{policy="tests", mode="Delete", reason="NamespaceStuck"}', values: 1+0x20}
      - {series: 'functionapp_cleanup_status{policy="trial", mode="DryRun", reason="DryRun"}', values: 1+0x20}
    alert_rule_test:
      - eval_time: 16m
        alertname: FunctionTenantQuotaNearlyFull
        exp_alerts:
          - exp_labels: {tenant: a, resource: limits.cpu, severity: warning}
            exp_annotations:
              summary: Tenant a uses 95% of its limits.cpu.
              description: A rollout needs room beside the running revision. Run kubectl fnapp tenants a
      - eval_time: 16m
        alertname: FunctionTenantStalled
        exp_alerts:
          - exp_labels: {tenant: taken, severity: warning}
            exp_annotations:
              summary: Tenant taken has failed, or does not finish coming or going.
              description: Run kubectl describe functiontenant taken
      - eval_time: 16m
        alertname: NamespaceCleanupStalled
        exp_alerts:
          - exp_labels: {policy: tests, reason: NamespaceStuck, severity: warning}
            exp_annotations:
              summary: "Cleanup policy tests is held up: NamespaceStuck."
              description: Run kubectl describe namespacecleanuppolicy tests

  - name: a router that cannot be read, a failed check, and then no operator at all
    interval: 1m
    input_series:
      - {series: 'functionapp_routers{state="read"}', values: 2+0x14 1+0x14 stale}
      - {series: 'functionapp_routers{state="unreadable"}', values: 0+0x14 1+0x14 stale}
      - {series: 'functionapp_doctor_check{check="adoption", result="Failed"}', values: 1+0x20}
      - {series: 'functionapp_doctor_check{check="routerCPU", result="Warning"}', values: 1+0x20}
    alert_rule_test:
      - eval_time: 14m
        alertname: FunctionAppRoutersUnreadable
      - eval_time: 26m
        alertname: FunctionAppRoutersUnreadable
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The operator cannot read the counters of all of Fission's routers.
              description: Calls go uncounted, and canaries may go unjudged. Run kubectl fnapp doctor
      - eval_time: 16m
        alertname: FissionMisconfigured
        exp_alerts:
          - exp_labels: {check: adoption, severity: warning}
            exp_annotations:
              summary: Fission fails the check adoption, which costs requests or data.
              description: Run kubectl fnapp doctor
      - eval_time: 33m
        alertname: FunctionAppOperatorDown
      - eval_time: 36m
        alertname: FunctionAppOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of the FunctionApp operator leads, or Prometheus cannot scrape it.
              description: Apps keep serving, but nothing rolls out and no other alert fires. Run kubectl fnapp doctor

  - name: an outage of Fission's executor or storage is one alert that names it, and none for each app
    interval: 1m
    input_series:
      - {series: 'functionapp_status{namespace="a", app="one", phase="Failed", reason="ExecutorUnavailable"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="b", app="one", phase="Pending", reason="ExecutorUnavailable"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="a", app="large", phase="Failed", reason="StorageUnavailable"}', values: 1+0x10}
      - {series: 'functionapp_status{namespace="a", app="fine", phase="Ready", reason="Deployed"}', values: 1+0x10}
      - {series: 'functionapp_serving{namespace="a", app="one"}', values: 0+0x10}
      - {series: 'functionapp_serving{namespace="a", app="large"}', values: 0+0x10}
    alert_rule_test:
      - eval_time: 0m
        alertname: FissionExecutorDown
      - eval_time: 1m
        alertname: FissionExecutorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "Fission's executor has no ready pod, so calls stall. Apps affected: 2."
              description: Run kubectl describe deployments -A -l svc=executor
      - eval_time: 1m
        alertname: FissionStorageUnavailable
      - eval_time: 2m
        alertname: FissionStorageUnavailable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "New pods cannot get their code from Fission's storage service. Apps affected: 1."
              description: Run kubectl describe deployments -A -l svc=storagesvc
      - eval_time: 8m
        alertname: FunctionAppNotServing
      - eval_time: 8m
        alertname: FunctionAppStalled
