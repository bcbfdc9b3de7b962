apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - app.yaml
configMapGenerator:
  - name: prices-source
    files:
      - src/main.mjs
      - src/lib/tax.mjs
  - name: prices-settings
    literals:
      - TAX_RATE=0.25
