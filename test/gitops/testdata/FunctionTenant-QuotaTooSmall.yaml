# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 2
  name: e2e-record-bl6bd
  resourceVersion: "3691"
  uid: 1ec0a1de-9143-45a1-aaf9-046a808cf9cb
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: 10m
status:
  allowed:
    limits.cpu: 10m
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "True"
    type: Stalled
  namespaceUID: 12b8efe2-37b2-4d03-988b-93ba3c8c8852
  observedGeneration: 2
  phase: Failed
  used:
    limits.cpu: "0"
