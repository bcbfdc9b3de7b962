# Recorded by make record-statuses.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  creationTimestamp: "2026-12-31T13:41:34Z"
  finalizers:
  - functionapp.dev/drain
  generation: 1
  name: referencenotfound
  namespace: e2e-record-kzfml
  resourceVersion: "4509"
  uid: 8086665a-8a82-46de-93ac-858fd9a7283c
spec:
  code:
    configMapRef:
      name: absent
  language: python
status:
  blockedAt: "2026-12-31T13:41:34.996557Z"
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
  - lastTransitionTime: "2026-12-31T13:41:34Z"
    message: ConfigMap "absent", which code.configMapRef names, does not exist; create
      it in the app's namespace
    observedGeneration: 1
    reason: ReferenceNotFound
    status: "True"
    type: Reconciling
  confirmedRouting: 161a1bfffa621be8
  observedGeneration: 1
  originalUID: 8086665a-8a82-46de-93ac-858fd9a7283c
  path: /e2e-record-kzfml/referencenotfound
  phase: Pending
  route:
    methods:
    - DELETE
    - GET
    - HEAD
    - OPTIONS
    - PATCH
    - POST
    - PUT
    path: /e2e-record-kzfml/referencenotfound
  url: http://127.0.0.1:41507/e2e-record-kzfml/referencenotfound
