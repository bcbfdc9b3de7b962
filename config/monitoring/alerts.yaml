# Each expression drops the labels of the operator's pod, so that a new leader restarts no alert's timer.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: functionapp
spec:
  groups:
    - name: functionapp-apps
      rules:
        - alert: FunctionAppNotServing
          # An outage of Fission is one alert, not one for each app.
          expr: |
            max by (namespace, app) (functionapp_serving) == 0
            unless on (namespace, app) functionapp_status{reason=~"ExecutorUnavailable|StorageUnavailable"}
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.app }} has no pod that answers."
            description: "Run kubectl fnapp status {{ $labels.app }} -n {{ $labels.namespace }}"
        - alert: FunctionAppErrors
          # A few failures of an app that is seldom called wake nobody.
          expr: |
            sum by (namespace, app) (rate(functionapp_errors_total[5m]))
              / sum by (namespace, app) (rate(functionapp_calls_total[5m])) > 0.05
            and sum by (namespace, app) (increase(functionapp_errors_total[5m])) >= 5
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.app }} fails {{ $value | humanizePercentage }} of its calls."
            description: "Run kubectl fnapp logs {{ $labels.app }} -n {{ $labels.namespace }}"
        - alert: FunctionAppTimeouts
          expr: |
            sum by (namespace, app) (rate(functionapp_timeouts_total[15m]))
              / sum by (namespace, app) (rate(functionapp_calls_total[15m])) > 0.01
            and sum by (namespace, app) (increase(functionapp_timeouts_total[15m])) >= 5
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.app }} runs out of time in {{ $value | humanizePercentage }} of its calls."
            description: "Run kubectl fnapp logs {{ $labels.app }} -n {{ $labels.namespace }}"
        - alert: FunctionAppScalingLimited
          # One burst keeps the condition for a minute, and wakes nobody.
          expr: max by (namespace, app, reason) (functionapp_scaling_limited)
          for: 3m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.app }} needs more pods than it may have: {{ $labels.reason }}."
            description: "Run kubectl fnapp status {{ $labels.app }} -n {{ $labels.namespace }}"
        - alert: FunctionAppStalled
          # Whoever aborted or rolled back knows, and Fission's outages have their own alerts.
          expr: max by (namespace, app, reason) (functionapp_status{phase="Failed", reason!~"Aborted|RolledBack|ExecutorUnavailable|StorageUnavailable"})
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.app }} does not run what its spec says: {{ $labels.reason }}."
            description: "Run kubectl fnapp status {{ $labels.app }} -n {{ $labels.namespace }}"
        - alert: FunctionAppRolloutStuck
          # Other stages have a deadline, or wait on purpose.
          expr: time() - max by (namespace, app) (functionapp_rollout_stage_start_timestamp_seconds{stage="Shifting"}) > 300
          labels: {severity: warning}
          annotations:
            summary: "Some router has not taken the new route of {{ $labels.namespace }}/{{ $labels.app }}."
            description: "Run kubectl fnapp status {{ $labels.app }} -n {{ $labels.namespace }}"
    - name: functionapp-tenants
      rules:
        - alert: FunctionTenantQuotaNearlyFull
          expr: |
            max by (tenant, resource) (functionapp_tenant_quota_used)
              / max by (tenant, resource) (functionapp_tenant_quota_limit > 0) > 0.9
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Tenant {{ $labels.tenant }} uses {{ $value | humanizePercentage }} of its {{ $labels.resource }}."
            description: "A rollout needs room beside the running revision. Run kubectl fnapp tenants {{ $labels.tenant }}"
        - alert: FunctionTenantStalled
          expr: max by (tenant) (functionapp_tenant_status{phase=~"Failed|Provisioning|Deleting"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Tenant {{ $labels.tenant }} has failed, or does not finish coming or going."
            description: "Run kubectl describe functiontenant {{ $labels.tenant }}"
        - alert: NamespaceCleanupStalled
          expr: max by (policy, reason) (functionapp_cleanup_status{reason!~"DryRun|Enforcing"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Cleanup policy {{ $labels.policy }} is held up: {{ $labels.reason }}."
            description: "Run kubectl describe namespacecleanuppolicy {{ $labels.policy }}"
    - name: functionapp-operator
      rules:
        - alert: FunctionAppOperatorDown
          expr: absent(functionapp_routers)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of the FunctionApp operator leads, or Prometheus cannot scrape it.
            description: Apps keep serving, but nothing rolls out and no other alert fires. Run kubectl fnapp doctor
        - alert: FunctionAppRoutersUnreadable
          expr: max(functionapp_routers{state="unreadable"}) > 0 or max(functionapp_routers{state="read"}) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The operator cannot read the counters of all of Fission's routers.
            description: Calls go uncounted, and canaries may go unjudged. Run kubectl fnapp doctor
        - alert: FissionExecutorDown
          expr: count(max by (namespace, app) (functionapp_status{reason="ExecutorUnavailable"}))
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "Fission's executor has no ready pod, so calls stall. Apps affected: {{ $value }}."
            description: Run kubectl describe deployments -A -l svc=executor
        - alert: FissionStorageUnavailable
          expr: count(max by (namespace, app) (functionapp_status{reason="StorageUnavailable"}))
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "New pods cannot get their code from Fission's storage service. Apps affected: {{ $value }}."
            description: Run kubectl describe deployments -A -l svc=storagesvc
        - alert: FissionMisconfigured
          expr: max by (check) (functionapp_doctor_check{result="Failed"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Fission fails the check {{ $labels.check }}, which costs requests or data."
            description: Run kubectl fnapp doctor
