# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T08:26:21Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 1
  name: e2e-record-g5g9x
  resourceVersion: "58977"
  uid: ee4b485e-7cae-47dc-8bb3-a8e236cfb5fd
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  allowed:
    limits.cpu: "1"
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: Apps can run in namespace e2e-record-g5g9x.
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  namespaceUID: 0cd86573-cd0a-49db-9344-c86e06e3053e
  observedGeneration: 1
  phase: Ready
  used:
    limits.cpu: "0"
