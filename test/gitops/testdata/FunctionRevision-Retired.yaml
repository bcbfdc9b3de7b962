# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  creationTimestamp: "2026-12-25T09:11:49Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-cb774d9f
  namespace: e2e-record-9vzpb
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
  resourceVersion: "7213"
  uid: 11b8a624-f69f-41f6-aebc-3e75d20bd1c1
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
  promotedAt: "2026-12-25T09:11:55Z"
