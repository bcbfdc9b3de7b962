# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: NamespaceCleanupPolicy
metadata:
  creationTimestamp: "2026-12-31T13:41:31Z"
  generation: 1
  name: e2e-record-c2l59
  resourceVersion: "4221"
  uid: f1ebdbe8-7852-447e-b816-9805c660bb04
spec:
  expiry:
    after: 1h
  match:
    namePrefixes:
    - e2e-record-c2l59
  mode: DryRun
status:
  observedGeneration: -1
