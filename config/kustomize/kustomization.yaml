# Teaches kustomize this operator's kinds: which fields name a ConfigMap or Secret, which lists
# merge by key, and which kinds have no namespace. Add it to a kustomization's components.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - references.yaml
openapi:
  path: schema.json
