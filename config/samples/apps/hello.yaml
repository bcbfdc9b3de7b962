# The least that an app needs. It answers at /<namespace>/hello.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello
spec:
  language: python
  code:
    inline: |
      from flask import request

      def main():
          return f"Hello, {request.args.get('name', 'world')}!\n"
