# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionRevision
metadata:
  creationTimestamp: "2026-12-25T09:11:55Z"
  generation: 1
  labels:
    functionapp.dev/app: hello
  name: hello-ed409645
  namespace: e2e-record-9vzpb
  ownerReferences:
  - apiVersion: functionapp.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: FunctionApp
    name: hello
    uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
  resourceVersion: "6350"
  uid: fb9f12c3-c739-4fdb-85a9-4fda6d48e893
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
    message: the rollout was aborted on request
    reason: Aborted
  number: 2
  phase: Rejected
