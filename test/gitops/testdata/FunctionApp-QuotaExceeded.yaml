# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:29Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: too-many
  namespace: e2e-record-bl6bd
  resourceVersion: "3644"
  uid: 0e9e870a-abe8-4153-a5b7-afb5ffad8a15
spec:
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v1"
  language: python
  scaling:
    maxReplicas: 3
    minReplicas: 3
status:
  blockedAt: "2026-12-31T13:41:29.633751Z"
  candidate:
    revision: too-many-6b0806c3
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: 'The quota of FunctionTenant e2e-record-bl6bd has no room for 3 more
      pods. limits.cpu: needs 1650m, but 1 of 1 is free. Raise the quota, lower spec.resources
      or the replicas, or delete an app.'
    observedGeneration: 1
    reason: QuotaExceeded
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:29Z"
    message: 'The quota of FunctionTenant e2e-record-bl6bd has no room for 3 more
      pods. limits.cpu: needs 1650m, but 1 of 1 is free. Raise the quota, lower spec.resources
      or the replicas, or delete an app.'
    observedGeneration: 1
    reason: QuotaExceeded
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 0e9e870a-abe8-4153-a5b7-afb5ffad8a15
  path: /e2e-record-bl6bd/too-many
  phase: Pending
  rollout:
    revision: too-many-6b0806c3
    since: "2026-12-31T13:41:29.634440Z"
    stage: QuotaExceeded
    startedAt: "2026-12-31T13:41:29.634440Z"
    traceID: 219da1aba9abf2ed6f45973ab488ba48
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-bl6bd/too-many
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-bl6bd/too-many
