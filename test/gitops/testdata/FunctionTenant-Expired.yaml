# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T08:26:21Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 3
  name: e2e-record-g5g9x
  resourceVersion: "59103"
  uid: ee4b485e-7cae-47dc-8bb3-a8e236cfb5fd
spec:
  deletionPolicy: Delete
  expiry:
    after: 1s
  quota:
    limits.cpu: 10m
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: Deleting namespace e2e-record-g5g9x.
    observedGeneration: 3
    reason: Expired
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: Deleting namespace e2e-record-g5g9x.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-31T08:26:22Z"
    message: Namespace e2e-record-g5g9x expired at 2026-12-31T08:26:23Z (1s after
      creation), and is deleted with all that is in it.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Expiring
  expiredAt: "2026-12-31T08:26:24Z"
  expiresAt: "2026-12-31T08:26:23Z"
  namespaceUID: 0cd86573-cd0a-49db-9344-c86e06e3053e
  observedGeneration: 3
  phase: Expired
  warnedAt: "2026-12-31T08:26:23Z"
