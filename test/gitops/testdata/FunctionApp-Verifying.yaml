# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:28Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-t4v4n
  resourceVersion: "3507"
  uid: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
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
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:28Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: 21c4fc17bd1a8624
    image: localhost/python-env:local
    name: hello-cb774d9f-e9de69
    replicas: 1
    revision: hello-cb774d9f
    since: "2026-12-31T13:41:28.818692Z"
    state: Starting
  instancesStarted: 1
  observedGeneration: 1
  originalUID: 874ab6a6-4cc7-4c34-b145-ec8eae63438f
  path: /e2e-record-t4v4n/hello
  phase: Verifying
  rollout:
    revision: hello-cb774d9f
    since: "2026-12-31T13:41:28.828359Z"
    stage: Verifying
    startedAt: "2026-12-31T13:41:28.828359Z"
    traceID: b7e81525aa70bc2867908392ef10350c
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-t4v4n/hello
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:41507/e2e-record-t4v4n/hello
