# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T09:14:32Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 2
  name: e2e-record-pwmjq
  resourceVersion: "9785"
  uid: 90dfb78e-40e5-475c-8a0f-dd54faab697c
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: 10m
status:
  allowed:
    limits.cpu: "1"
  conditions:
  - lastTransitionTime: "2026-12-25T09:14:33Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:14:33Z"
    message: 'The quota has no room for one pod of an app. limits.cpu: needs 550m,
      but 10m of 10m is free. Raise spec.quota, or lower spec.defaults.resources.'
    observedGeneration: 2
    reason: QuotaTooSmall
    status: "True"
    type: Stalled
  namespaceUID: 09675b4e-efbf-4c66-ad64-b260bd8a73a4
  observedGeneration: 2
  phase: Failed
  used:
    limits.cpu: "0"
