apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validation
webhooks:
  - name: validate.functionapp.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    # The controller makes the same checks, so an operator that is down need block no apply.
    failurePolicy: Ignore
    timeoutSeconds: 5
    # The operator writes caBundle. Stating it here, even empty, would show as drift in GitOps tools.
    clientConfig:
      service: {name: webhook, namespace: system, path: /validate-functionapp, port: 443}
    rules:
      - apiGroups: [functionapp.dev]
        apiVersions: [v1alpha1]
        resources: [functionapps]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    # Finalizers and request annotations never wait for the webhook.
    matchConditions:
      - name: spec-changed
        expression: oldObject == null || object.spec != oldObject.spec
  # Refuses the eviction of an app's only pod until another has its calls. An eviction has no labels to select it by.
  - name: evict.functionapp.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    # An operator that is down must block no drain.
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: webhook, namespace: system, path: /validate-eviction, port: 443}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/eviction]
        operations: [CREATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kube-node-lease]}
