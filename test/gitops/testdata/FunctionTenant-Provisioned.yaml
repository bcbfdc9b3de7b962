# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T09:14:32Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 1
  name: e2e-record-pwmjq
  resourceVersion: "9771"
  uid: 90dfb78e-40e5-475c-8a0f-dd54faab697c
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  allowed:
    limits.cpu: "1"
  conditions:
  - lastTransitionTime: "2026-12-25T09:14:32Z"
    message: Apps can run in namespace e2e-record-pwmjq.
    observedGeneration: 1
    reason: Provisioned
    status: "True"
    type: Ready
  namespaceUID: 09675b4e-efbf-4c66-ad64-b260bd8a73a4
  observedGeneration: 1
  phase: Ready
  used:
    limits.cpu: "0"
