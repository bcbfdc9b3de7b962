# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T08:26:21Z"
  generation: 1
  name: e2e-record-g5g9x
  resourceVersion: "58900"
  uid: ee4b485e-7cae-47dc-8bb3-a8e236cfb5fd
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  observedGeneration: -1
