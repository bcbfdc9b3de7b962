# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-31T13:41:31Z"
  generation: 1
  name: e2e-record-c2l59
  resourceVersion: "4222"
  uid: f1ebdbe8-7852-447e-b816-9805c660bb04
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-c2l59
  mode: DryRun
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:31Z"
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
  - expiresAt: "2026-12-31T14:41:28Z"
    namespace: e2e-record-c2l59
    reason: expires 1h after creation
  observedGeneration: 1
