# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  annotations:
    functionapp.dev/origin: 893f1556-6bde-44ea-bf77-28772b55da7a
  creationTimestamp: "2026-12-31T08:26:15Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-cb774d9f
  namespace: e2e-record-zf9zz
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: 893f1556-6bde-44ea-bf77-28772b55da7a
  resourceVersion: "58865"
  uid: f5da4296-0fd2-4c3c-a393-a45298ab0439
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
  phase: Stable
  promotedAt: "2026-12-31T08:26:20Z"
