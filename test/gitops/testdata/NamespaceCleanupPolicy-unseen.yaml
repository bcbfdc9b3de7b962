# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-31T08:26:23Z"
  generation: 1
  name: e2e-record-xrjcv
  resourceVersion: "59141"
  uid: 914fc0f4-5e28-43d0-a826-8ec2119482aa
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-xrjcv
  mode: DryRun
status:
  observedGeneration: -1
