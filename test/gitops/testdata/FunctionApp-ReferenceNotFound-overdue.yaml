# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound-overdue
  namespace: e2e-record-kzfml
  resourceVersion: "4790"
  uid: 8893d1d5-f4a0-4ba0-ba9d-2b7b902e025f
spec:
  code:
    configMapRef:
      name: absent
  language: python
  progressDeadline: 5s
status:
  blockedAt: "2026-12-31T13:41:34.660462Z"
  conditions:
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: No revision is live
    observedGeneration: 1
    reason: Unavailable
    status: "False"
    type: Serving
  - lastTransitionTime: "2026-12-31T13:41:39Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "True"
    type: Stalled
  confirmedRouting: 161a1bfffa621be8
  failure:
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    reason: ReferenceNotFound
  observedGeneration: 1
  originalUID: 8893d1d5-f4a0-4ba0-ba9d-2b7b902e025f
  path: /e2e-record-kzfml/referencenotfound-overdue
  phase: Failed
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/referencenotfound-overdue
  url: http://127.0.0.1:41507/e2e-record-kzfml/referencenotfound-overdue
