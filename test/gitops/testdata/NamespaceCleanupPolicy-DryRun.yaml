# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-31T08:26:23Z"
  generation: 1
  name: e2e-record-xrjcv
  resourceVersion: "59144"
  uid: 914fc0f4-5e28-43d0-a826-8ec2119482aa
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-xrjcv
  mode: DryRun
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:23Z"
    message: 0 of 1 matching namespaces have expired. This policy deletes none until
      spec.mode is Delete; kubectl fnapp cleanup plan lists them.
    observedGeneration: 1
    reason: DryRun
    status: "True"
    type: Ready
  deleted: 0
  expired: 0
  matched: 1
  next:
  - expiresAt: "2026-12-31T09:26:20Z"
    namespace: e2e-record-xrjcv
    reason: expires 1h after creation
  observedGeneration: 1
