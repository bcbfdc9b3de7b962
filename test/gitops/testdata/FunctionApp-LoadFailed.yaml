# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  annotations:
    functionapp.dev/checkpoint: '{"app":"e2e-record-crm2t/loadfailed","uid":"ad819948-efc7-4673-946f-0bd38bd4f2c9","rejection":{"reason":"LoadFailed","file":"main.py","line":1,"message":"ModuleNotFoundError:
      No module named ''no_such_module''; correct the import, or add the module to
      requirements.txt or to the app''s files","revision":"loadfailed-d0ce2d75"},"history":{"loadfailed-d0ce2d75":{"number":1,"failure":{"reason":"LoadFailed","file":"main.py","line":1,"message":"ModuleNotFoundError:
      No module named ''no_such_module''; correct the import, or add the module to
      requirements.txt or to the app''s files"}}}}'
  creationTimestamp: "2026-12-31T08:26:18Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: loadfailed
  namespace: e2e-record-crm2t
  resourceVersion: "59139"
  uid: ad819948-efc7-4673-946f-0bd38bd4f2c9
spec:
  code:
    inline: |
      import no_such_module
      def main(): pass
  language: python
status:
  conditions:
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: 'main.py:1: ModuleNotFoundError: No module named ''no_such_module'';
      correct the import, or add the module to requirements.txt or to the app''s files.
      Revision loadfailed-d0ce2d75 is not tried again until the spec changes, or you
      run kubectl fnapp retry loadfailed'
    observedGeneration: 1
    reason: LoadFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T08:26:18Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T08:26:22Z"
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
  instancesStarted: 1
  observedGeneration: 1
  originalUID: ad819948-efc7-4673-946f-0bd38bd4f2c9
  path: /e2e-record-crm2t/loadfailed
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
    since: "2026-12-31T08:26:22.273293Z"
    startedAt: "2026-12-31T08:26:18.538233Z"
    traceID: bf640badc39ea6a53325238f47f7e3d7
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-crm2t/loadfailed
  sourceDigest: sha256:d05ca0ae7595094582017a9f5ee063f394db13148a85ed01f48d96f3e85d2099
  url: http://127.0.0.1:34925/e2e-record-crm2t/loadfailed
