# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 2
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "6179"
  uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
spec:
  canary:
    weight: 10
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v2"
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-cb774d9f has all traffic
    observedGeneration: 1
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-cb774d9f answers
    observedGeneration: 1
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:11:54Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 1
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: 2b408216babfeb9e
  instances:
  - guard: e78cbb0137f1261f
    image: localhost/python-env:local
    name: hello-cb774d9f-43f195
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-25T09:11:54.878616Z"
    state: Serving
  instancesStarted: 1
  observedGeneration: 1
  path: /e2e-record-9vzpb/hello
  phase: Ready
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
  stable:
    functionName: hello-cb774d9f-43f195
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
