# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  annotations:
    functionapp.dev/origin: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  creationTimestamp: "2026-12-31T13:41:28Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-cb774d9f
  namespace: e2e-record-t4v4n
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  resourceVersion: "5240"
  uid: 7c07049b-b1e1-4306-8457-9eef4d352136
spec:
  app: hello
  files:
    main.py: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  number: 1
  phase: Retired
  promotedAt: "2026-12-31T13:41:32Z"
