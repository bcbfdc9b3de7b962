# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T08:26:21Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: too-many
  namespace: e2e-record-g5g9x
  resourceVersion: "59000"
  uid: 5977e4a2-3e98-4e73-ac58-322069abe78e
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
  blockedAt: "2026-12-31T08:26:21.999050Z"
  candidate:
    revision: too-many-6b0806c3
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: 'The quota of FunctionTenant e2e-record-g5g9x has no room for 3 more
      pods. limits.cpu: needs 1650m, but 1 of 1 is free. Raise the quota, lower spec.resources
      or the replicas, or delete an app.'
    observedGeneration: 1
    reason: QuotaExceeded
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:21Z"
    message: 'The quota of FunctionTenant e2e-record-g5g9x has no room for 3 more
      pods. limits.cpu: needs 1650m, but 1 of 1 is free. Raise the quota, lower spec.resources
      or the replicas, or delete an app.'
    observedGeneration: 1
    reason: QuotaExceeded
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 5977e4a2-3e98-4e73-ac58-322069abe78e
  path: /e2e-record-g5g9x/too-many
  phase: Pending
  rollout:
    revision: too-many-6b0806c3
    since: "2026-12-31T08:26:22.022081Z"
    stage: QuotaExceeded
    startedAt: "2026-12-31T08:26:22.022081Z"
    traceID: 7600848afe32c43905b8634ac0f70a77
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-g5g9x/too-many
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-g5g9x/too-many
