# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  annotations:
    functionapp.dev/origin: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  creationTimestamp: "2026-12-31T13:41:33Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-ed409645
  namespace: e2e-record-t4v4n
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  resourceVersion: "4870"
  uid: 06bbd365-764e-42ab-9032-538dfd8ddc17
spec:
  app: hello
  files:
    main.py: |
      import time

      def main():
          time.sleep(0)
          return "v2"
  language: python
status:
  failure:
    message: The rollout was aborted on request
    reason: Aborted
  number: 2
  phase: Rejected
