# Code in a ConfigMap. Editing the ConfigMap rolls out.
apiVersion: v1
kind: ConfigMap
metadata:
  name: words-source
data:
  main.py: |
    from flask import request

    def main():
        return {"words": len(request.get_data(as_text=True).split())}
---
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: words
spec:
  language: python
  code:
    configMapRef: {name: words-source}
