# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  annotations:
    functionapp.dev/origin: 893f1556-6bde-44ea-bf77-28772b55da7a
  creationTimestamp: "2026-12-31T08:26:21Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-ed409645
  namespace: e2e-record-zf9zz
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: 893f1556-6bde-44ea-bf77-28772b55da7a
  resourceVersion: "59285"
  uid: 8279143f-9b96-40ac-8e1d-7d8779b53d97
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
