# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:31Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: not-served
  namespace: e2e-record-b6t88
  resourceVersion: "4143"
  uid: 6a2636f6-6af2-4cf0-9f8f-7649a8017cd5
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
status:
  blockedAt: "2026-12-31T13:41:31.139651Z"
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:31Z"
    message: Fission has not onboarded namespace e2e-record-b6t88; it leaves out system
      namespaces and those labelled fission.io/enabled=false
    observedGeneration: 1
    reason: NamespaceNotServed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:31Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:31Z"
    message: Fission has not onboarded namespace e2e-record-b6t88; it leaves out system
      namespaces and those labelled fission.io/enabled=false
    observedGeneration: 1
    reason: NamespaceNotServed
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 6a2636f6-6af2-4cf0-9f8f-7649a8017cd5
  phase: Pending
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
