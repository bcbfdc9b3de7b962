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
  resourceVersion: "58491"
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
  candidate:
    revision: hello-cb774d9f
    weight: 0
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:15Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: 8ad68967b3865644
    image: localhost/python-env:local
    name: hello-cb774d9f-8dea2b
    replicas: 1
    revision: hello-cb774d9f
    since: "2026-12-31T08:26:15.564760Z"
    state: Starting
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 893f1556-6bde-44ea-bf77-28772b55da7a
  path: /e2e-record-zf9zz/hello
  phase: Verifying
  rollout:
    revision: hello-cb774d9f
    since: "2026-12-31T08:26:15.565099Z"
    stage: Verifying
    startedAt: "2026-12-31T08:26:15.565099Z"
    traceID: de1ef4b214fd4e6dda1243834fff503e
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-zf9zz/hello
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:34925/e2e-record-zf9zz/hello
