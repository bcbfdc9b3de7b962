# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T08:26:21Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 2
  name: e2e-record-g5g9x
  resourceVersion: "59041"
  uid: ee4b485e-7cae-47dc-8bb3-a8e236cfb5fd
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: 10m
status:
  allowed:
    limits.cpu: "1"
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "True"
    type: Stalled
  namespaceUID: 0cd86573-cd0a-49db-9344-c86e06e3053e
  observedGeneration: 2
  phase: Failed
  used:
    limits.cpu: "0"
