# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: revisionnotfound
  namespace: e2e-record-crm2t
  resourceVersion: "58668"
  uid: 42c9bd5b-0d98-4ef9-8c83-ff4fdd46be22
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  pinnedRevision: revisionnotfound-12345678
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    observedGeneration: 1
    reason: RevisionNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    observedGeneration: 1
    reason: RevisionNotFound
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: this app has no revision "revisionnotfound-12345678"; kubectl fnapp history
      revisionnotfound lists those that it has
    reason: RevisionNotFound
  observedGeneration: 1
  originalUID: 42c9bd5b-0d98-4ef9-8c83-ff4fdd46be22
  path: /e2e-record-crm2t/revisionnotfound
  phase: Failed
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/revisionnotfound
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-crm2t/revisionnotfound
