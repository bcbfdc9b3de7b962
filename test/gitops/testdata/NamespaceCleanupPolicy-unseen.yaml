# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-25T09:14:34Z"
  generation: 1
  name: e2e-record-jc8v2
  resourceVersion: "9808"
  uid: fe971871-a0bb-4aac-b94e-7074e2acdfd9
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-jc8v2
  mode: DryRun
status:
  observedGeneration: -1
