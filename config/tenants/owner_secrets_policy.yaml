# RBAC cannot leave some Secrets out of a grant, so this closes the ways from "may write Secrets" to more.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: tenant-owner-secrets
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: functionapp.dev/tenant, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [secrets]
        operations: [CREATE, UPDATE, DELETE]
  variables:
    - name: secret
      expression: "request.operation == 'DELETE' ? oldObject : object"
    # Whoever may delete service accounts there, as an administrator may, is more than an owner.
    - name: owner
      expression: >-
        authorizer.group('functionapp.dev').resource('functiontenants').namespace(request.namespace).check('own').allowed() &&
        !authorizer.group('').resource('serviceaccounts').namespace(request.namespace).check('delete').allowed()
  validations:
    - expression: "variables.secret.?type.orValue('') != 'kubernetes.io/service-account-token' || !variables.owner"
      message: a tenant's owners cannot write service-account tokens; ask an administrator
      reason: Forbidden
    - expression: "!variables.secret.metadata.name.startsWith('fission-internal-auth') || !variables.owner"
      message: Secrets named fission-internal-auth* belong to Fission; choose another name
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: tenant-owner-secrets
spec:
  policyName: tenant-owner-secrets
  validationActions: [Deny]
