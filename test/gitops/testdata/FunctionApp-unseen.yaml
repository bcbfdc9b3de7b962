# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:15Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-zf9zz
  resourceVersion: "58411"
  uid: 893f1556-6bde-44ea-bf77-28772b55da7a
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  observedGeneration: -1
