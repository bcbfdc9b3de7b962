# OLM gives edit and admin the right to write every kind of a bundle, but never its status. So that right tells who is meant to write.
# Each default is spelled out, so that what the API server stores compares equal.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: functionapp-writers
  labels: {app.kubernetes.io/part-of: functionapp}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [functionapp.dev]
        apiVersions: ["*"]
        resources: [functionrevisions, functiontenants, namespacecleanuppolicies]
        operations: [CREATE, UPDATE, DELETE]
        scope: "*"
  variables:
    - name: revision
      expression: request.resource.resource == 'functionrevisions'
    - name: status
      expression: authorizer.group('functionapp.dev').resource(request.resource.resource).subresource('status').namespace(request.?namespace.orValue(''))
    # Kubernetes' namespace controller may delete everything, and update nothing.
    - name: trusted
      expression: variables.status.check('update').allowed() || request.operation == 'DELETE' && variables.status.check('delete').allowed()
    # kubectl fnapp release deletes the revisions that an app has left behind.
    - name: leftover
      expression: request.operation == 'DELETE' && !has(dyn(oldObject).metadata.ownerReferences)
  validations:
    - expression: "!variables.revision || variables.leftover || variables.trusted"
      message: only the operator writes FunctionRevisions; change the FunctionApp instead
      reason: Forbidden
    # No role but OLM's has a reason to create revisions everywhere, so a role that was made for these kinds is left alone.
    - expression: >-
        variables.revision || variables.trusted ||
        !authorizer.group('functionapp.dev').resource('functionrevisions').check('create').allowed()
      messageExpression: >-
        'the roles edit and admin do not cover ' + request.resource.resource +
        '; ask a cluster administrator for the right to update ' + request.resource.resource + '/status'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: functionapp-writers
  labels: {app.kubernetes.io/part-of: functionapp}
spec:
  policyName: functionapp-writers
  validationActions: [Deny]
