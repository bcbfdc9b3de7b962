# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/n9c58cv7
    functionapp.dev/promote: hello-eb0252a9/rsjqk2qc
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "7211"
  uid: d752b4fd-aac6-4d6a-8992-4e6d3d6bbbf3
spec:
  canary:
    steps:
    - pause: 2s
      weight: 10
    - weight: 50
  code:
    inline: |
      import time

      def main():
          time.sleep(0)
          return "v3"
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-25T09:12:11Z"
    message: Revision hello-eb0252a9 has all traffic
    observedGeneration: 5
    reason: Deployed
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-eb0252a9 answers
    observedGeneration: 5
    reason: Serving
    status: "True"
    type: Serving
  - lastTransitionTime: "2026-12-25T09:11:54Z"
    message: The live revisions run today's guard, image and values
    observedGeneration: 5
    reason: UpToDate
    status: "True"
    type: UpToDate
  confirmedRouting: dd53b880c093566e
  instances:
  - guard: 872f6ab8102cb85b
    image: localhost/python-env:local
    name: hello-eb0252a9-d06977
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-25T09:12:07.999999Z"
    state: Serving
  instancesStarted: 3
  observedGeneration: 5
  path: /e2e-record-9vzpb/hello
  phase: Ready
  previous:
    revision: hello-cb774d9f
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/n9c58cv7
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/rsjqk2qc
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
  sourceDigest: sha256:0369a7dad3aaa70c5d65bffb23647f50a9c51d6cc27e133e65961ae59e0dbd8e
  stable:
    functionName: hello-eb0252a9-d06977
    revision: hello-eb0252a9
    weight: 100
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
