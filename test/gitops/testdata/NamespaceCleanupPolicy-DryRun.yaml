# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-25T09:14:34Z"
  generation: 1
  name: e2e-record-jc8v2
  resourceVersion: "9812"
  uid: fe971871-a0bb-4aac-b94e-7074e2acdfd9
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-jc8v2
  mode: DryRun
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:14:34Z"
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
  - expiresAt: "2026-12-25T10:14:32Z"
    namespace: e2e-record-jc8v2
    reason: expires 1h after creation
  observedGeneration: 1
