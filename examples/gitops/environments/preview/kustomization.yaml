# argocd/previews.yaml replaces the namespace and the tenant's name for each pull request.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-preview
resources:
  - tenant.yaml
  - ../../apps
patches:
  - path: greeter.yaml
