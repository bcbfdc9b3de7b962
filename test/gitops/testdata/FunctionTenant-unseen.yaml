# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionTenant
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  generation: 1
  name: e2e-record-bl6bd
  resourceVersion: "3441"
  uid: 1ec0a1de-9143-45a1-aaf9-046a808cf9cb
spec:
  deletionPolicy: Delete
  quota:
    limits.cpu: "1"
status:
  observedGeneration: -1
