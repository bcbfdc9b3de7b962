# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 1
  name: e2e-record-bl6bd
  resourceVersion: "3486"
  uid: 1ec0a1de-9143-45a1-aaf9-046a808cf9cb
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: Creating namespace e2e-record-bl6bd.
    observedGeneration: 1
    reason: Provisioning
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: Creating namespace e2e-record-bl6bd.
    observedGeneration: 1
    reason: Provisioning
    status: "True"
    type: Reconciling
  namespaceUID: 12b8efe2-37b2-4d03-988b-93ba3c8c8852
  observedGeneration: 1
  phase: Provisioning
