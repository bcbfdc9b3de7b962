# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-25T09:14:32Z"
  finalizers:
  - functionapp.dev/namespace
  generation: 1
  name: e2e-record-pwmjq
  resourceVersion: "9750"
  uid: 90dfb78e-40e5-475c-8a0f-dd54faab697c
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  observedGeneration: -1
