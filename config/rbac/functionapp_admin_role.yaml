# This rule is not used by the project functionapp itself.
# It is provided to allow the cluster admin to help manage permissions for users.
#
# Grants full permissions ('*') over functionapp.dev.
# This role is intended for users authorized to modify roles and bindings within the cluster,
# enabling them to delegate specific permissions to other users or groups as needed.

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: functionapp
    app.kubernetes.io/managed-by: kustomize
  name: functionapp-admin-role
rules:
- apiGroups:
  - functionapp.dev
  resources:
  - functionapps
  verbs:
  - '*'
- apiGroups:
  - functionapp.dev
  resources:
  - functionapps/status
  verbs:
  - get
