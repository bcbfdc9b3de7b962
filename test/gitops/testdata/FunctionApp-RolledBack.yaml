# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/abort: hello-ed409645/n9c58cv7
    functionapp.dev/promote: hello-eb0252a9/rsjqk2qc
    functionapp.dev/rollback: hello-cb774d9f/dkzgv8x5
  creationTimestamp: "2026-12-25T09:11:49Z"
  finalizers:
  - functionapp.dev/drain
  generation: 5
  name: hello
  namespace: e2e-record-9vzpb
  resourceVersion: "7324"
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
  - lastTransitionTime: "2026-12-25T09:12:42Z"
    message: revision hello-cb774d9f is served on request, in place of hello-eb0252a9,
      until the spec names new code or you run kubectl fnapp retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T09:11:55Z"
    message: Revision hello-cb774d9f answers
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
  - lastTransitionTime: "2026-12-25T09:12:46Z"
    message: revision hello-cb774d9f is served on request, in place of hello-eb0252a9,
      until the spec names new code or you run kubectl fnapp retry hello
    observedGeneration: 5
    reason: RolledBack
    status: "True"
    type: Stalled
  confirmedRouting: 904334ba01bdab02
  failure:
    message: revision hello-cb774d9f is served on request, in place of hello-eb0252a9,
      until the spec names new code or you run kubectl fnapp retry hello
    reason: RolledBack
  instances:
  - guard: 872f6ab8102cb85b
    image: localhost/python-env:local
    name: hello-eb0252a9-d06977
    replicas: 1
    revision: hello-eb0252a9
    served: true
    since: "2026-12-25T09:12:46.714828Z"
    state: Draining
    warm: true
  - guard: e78cbb0137f1261f
    image: localhost/python-env:local
    name: hello-cb774d9f-f214f5
    replicas: 1
    revision: hello-cb774d9f
    served: true
    since: "2026-12-25T09:12:46.348366Z"
    state: Serving
  instancesStarted: 4
  observedGeneration: 5
  path: /e2e-record-9vzpb/hello
  phase: Failed
  previous:
    revision: hello-eb0252a9
    rolledBack: true
  requests:
  - accepted: true
    message: hello-ed409645 gets no more traffic
    type: abort
    value: hello-ed409645/n9c58cv7
  - accepted: true
    message: hello-eb0252a9 has passed step 2
    type: promote
    value: hello-eb0252a9/rsjqk2qc
  - accepted: true
    message: hello-cb774d9f is served until the spec names new code
    type: rollback
    value: hello-cb774d9f/dkzgv8x5
  rollback:
    insteadOf: hello-eb0252a9
    revision: hello-cb774d9f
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
    functionName: hello-cb774d9f-f214f5
    revision: hello-cb774d9f
    weight: 100
  url: http://127.0.0.1:33655/e2e-record-9vzpb/hello
