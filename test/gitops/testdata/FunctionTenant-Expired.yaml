# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T09:14:32Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 3
  name: e2e-record-pwmjq
  resourceVersion: "9793"
  uid: 90dfb78e-40e5-475c-8a0f-dd54faab697c
spec:
  deletionPolicy: Delete
  expiry:
    after: 1s
  quota:
    limits.cpu: 10m
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:14:33Z"
    message: Deleting namespace e2e-record-pwmjq.
    observedGeneration: 3
    reason: Expired
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:14:33Z"
    message: Namespace e2e-record-pwmjq expired at 2026-12-25T09:14:34Z (1s after
      creation), and is deleted with all that is in it.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Expiring
  expiredAt: "2026-12-25T09:14:35Z"
  expiresAt: "2026-12-25T09:14:34Z"
  namespaceUID: 09675b4e-efbf-4c66-ad64-b260bd8a73a4
  observedGeneration: 3
  phase: Expired
  warnedAt: "2026-12-25T09:14:34Z"
