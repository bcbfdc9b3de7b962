apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-dev
resources:
  - tenant.yaml
  - ../../apps
patches:
  - path: greeter.yaml
