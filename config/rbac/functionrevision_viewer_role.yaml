# This rule is not used by the project functionapp itself.
# It is provided to allow the cluster admin to help manage permissions for users.
#
# Grants read-only access to functionapp.dev resources.
# This role is intended for users who need visibility into these resources
# without permissions to modify them. It is ideal for monitoring purposes and limited-access viewing.

apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: functionapp
    app.kubernetes.io/managed-by: kustomize
  name: functionrevision-viewer-role
rules:
- apiGroups:
  - functionapp.dev
  resources:
  - functionrevisions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - functionapp.dev
  resources:
  - functionrevisions/status
  verbs:
  - get
