# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T12:46:35Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 3
  name: e2e-record-x6ml9
  resourceVersion: "31136"
  uid: 56fd9f87-b584-4363-bc00-2afaad916371
spec:
  deletionPolicy: Delete
  expiry:
    after: 1s
  quota:
    limits.cpu: 10m
status:
  conditions:
  - lastTransitionTime: "2026-12-25T12:46:35Z"
    message: 'Deleting namespace e2e-record-x6ml9: waiting for FunctionApp too-many
      to go first.'
    observedGeneration: 3
    reason: Expired
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T12:46:35Z"
    message: 'Deleting namespace e2e-record-x6ml9: waiting for FunctionApp too-many
      to go first.'
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-25T12:46:36Z"
    message: Namespace e2e-record-x6ml9 expired at 2026-12-25T12:46:37Z (1s after
      creation), and is deleted with all that is in it.
    observedGeneration: 3
    reason: Expired
    status: "True"
    type: Expiring
  expiredAt: "2026-12-25T12:46:38Z"
  expiresAt: "2026-12-25T12:46:37Z"
  namespaceUID: f80f26bd-b53a-44f1-b817-997678be0434
  observedGeneration: 3
  phase: Expired
  warnedAt: "2026-12-25T12:46:37Z"
