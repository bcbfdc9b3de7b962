apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-prod
resources:
  - tenant.yaml
  - ../../apps
patches:
  - path: greeter.yaml
configMapGenerator:
  - name: prices-settings
    behavior: merge
    literals:
      - TAX_RATE=0.2
