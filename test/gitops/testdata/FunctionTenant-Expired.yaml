# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 3
  name: e2e-record-bl6bd
  resourceVersion: "4110"
  uid: 1ec0a1de-9143-45a1-aaf9-046a808cf9cb
spec:
  deletionPolicy: Delete
  expiry:
    after: 1s
  quota:
    limits.cpu: 10m
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: Deleting namespace e2e-record-bl6bd.
    observedGeneration: 3
    reason: Expired
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: Deleting namespace e2e-record-bl6bd.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-31T13:41:30Z"
    message: Namespace e2e-record-bl6bd expired at 2026-12-31T13:41:31Z (1s after
      creation), and is deleted with all that is in it.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Expiring
  expiredAt: "2026-12-31T13:41:32Z"
  expiresAt: "2026-12-31T13:41:31Z"
  namespaceUID: 12b8efe2-37b2-4d03-988b-93ba3c8c8852
  observedGeneration: 3
  phase: Expired
  warnedAt: "2026-12-31T13:41:31Z"
