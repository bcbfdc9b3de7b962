# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-kzfml/loadfailed","uid":"d2e1407d-0c34-4b64-8e85-184c0544ba74","rejection":{"reason":"LoadFailed","file":"main.py","line":1,"message":"ModuleNotFoundError:
      No module named ''no_such_module''; correct the import, or add the module to
      requirements.txt or to the app''s files","revision":"loadfailed-d0ce2d75"},"history":{"loadfailed-d0ce2d75":{"number":1,"failure":{"reason":"LoadFailed","file":"main.py","line":1,"message":"ModuleNotFoundError:
      No module named ''no_such_module''; correct the import, or add the module to
      requirements.txt or to the app''s files"}}}}'
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: loadfailed
  namespace: e2e-record-kzfml
  resourceVersion: "4800"
  uid: d2e1407d-0c34-4b64-8e85-184c0544ba74
spec:
  code:
    inline: |
      import no_such_module
      def main(): pass
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: 'main.py:1: ModuleNotFoundError: No module named ''no_such_module'';
      correct the import, or add the module to requirements.txt or to the app''s files.
      Revision loadfailed-d0ce2d75 is not tried again until the spec changes, or you
      run kubectl fnapp retry loadfailed'
    observedGeneration: 1
    reason: LoadFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:39Z"
    message: 'main.py:1: ModuleNotFoundError: No module named ''no_such_module'';
      correct the import, or add the module to requirements.txt or to the app''s files.
      Revision loadfailed-d0ce2d75 is not tried again until the spec changes, or you
      run kubectl fnapp retry loadfailed'
    observedGeneration: 1
    reason: LoadFailed
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    file: main.py
    line: 1
    message: 'ModuleNotFoundError: No module named ''no_such_module''; correct the
      import, or add the module to requirements.txt or to the app''s files'
    reason: LoadFailed
  instances:
  - guard: c0140900532fdc7e
    image: localhost/python-env:local
    name: loadfailed-d0ce2d75-309c12
    replicas: 1
    revision: loadfailed-d0ce2d75
    since: "2026-12-31T13:41:39.843881Z"
    state: Removing
  instancesStarted: 1
  observedGeneration: 1
  originalUID: d2e1407d-0c34-4b64-8e85-184c0544ba74
  path: /e2e-record-kzfml/loadfailed
  phase: Failed
  rejection:
    file: main.py
    line: 1
    message: 'ModuleNotFoundError: No module named ''no_such_module''; correct the
      import, or add the module to requirements.txt or to the app''s files'
    reason: LoadFailed
    revision: loadfailed-d0ce2d75
  rollout:
    outcome: Rejected
    revision: loadfailed-d0ce2d75
    since: "2026-12-31T13:41:39.847660Z"
    startedAt: "2026-12-31T13:41:34.055371Z"
    traceID: 3cda5e73b2eea8dccb43c3b19829eb60
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/loadfailed
  sourceDigest: sha256:d05ca0ae7595094582017a9f5ee063f394db13148a85ed01f48d96f3e85d2099
  url: http://127.0.0.1:41507/e2e-record-kzfml/loadfailed
