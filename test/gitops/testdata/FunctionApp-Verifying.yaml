# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "6089"
  uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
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
  - lastTransitionTime: "2026-12-25T09:11:49Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:49Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:11:49Z"
    message: Revision hello-cb774d9f waits for its pods to start and load the code
    observedGeneration: 1
    reason: Verifying
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  instances:
  - guard: e78cbb0137f1261f
    image: localhost/python-env:local
    name: hello-cb774d9f-43f195
    replicas: 1
    revision: hello-cb774d9f
    since: "2026-12-25T09:11:50.258789Z"
    state: Starting
  instancesStarted: 1
  observedGeneration: 1
  path: /e2e-record-9vzpb/hello
  phase: Verifying
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-9vzpb/hello
  sourceDigest: sha256:4ed98dd791a22d42076e05a7db5eb98991c4bc902ae559dac3a38acf9a8636d0
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
