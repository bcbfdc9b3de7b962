apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# make undeploy spares what has this label.
labels:
  - pairs: {app.kubernetes.io/component: crd}
resources:
  - bases/functionapp.dev_functionapps.yaml
  - bases/functionapp.dev_functionrevisions.yaml
  - bases/functionapp.dev_functiontenants.yaml
  - bases/functionapp.dev_namespacecleanuppolicies.yaml
