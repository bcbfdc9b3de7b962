apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: functionapp-system
namePrefix: functionapp-
labels:
  - pairs: {app.kubernetes.io/part-of: functionapp}
resources:
  - ../crd
  - ../rbac
  - ../tenants
  - ../manager
components:
  - ../webhook
