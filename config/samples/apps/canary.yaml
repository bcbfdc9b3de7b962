# Each change must pass the check. It then gets 10% of the calls for two minutes, and half of
# them until `kubectl fnapp promote ping`. If it does worse than stable, it is rolled back.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: ping
spec:
  language: python
  version: 1.0.0
  code:
    inline: |
      def main():
          return "pong\n"
  checks:
    - expect: {status: 200, bodyContains: pong}
  canary:
    steps:
      - {weight: 10, pause: 2m}
      - {weight: 50}
