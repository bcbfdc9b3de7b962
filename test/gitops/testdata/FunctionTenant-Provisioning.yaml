# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T09:14:32Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 1
  name: e2e-record-pwmjq
  resourceVersion: "9767"
  uid: 90dfb78e-40e5-475c-8a0f-dd54faab697c
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:14:32Z"
    message: Creating namespace e2e-record-pwmjq.
    observedGeneration: 1
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:14:32Z"
    message: Creating namespace e2e-record-pwmjq.
    observedGeneration: 1
    reason: Provisioning
    status: "True"
    type: Reconciling
  namespaceUID: 09675b4e-efbf-4c66-ad64-b260bd8a73a4
  observedGeneration: 1
  phase: Provisioning
