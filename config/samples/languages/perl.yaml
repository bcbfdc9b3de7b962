# The file's last value is the function.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello-perl
spec:
  language: perl
  code:
    inline: |
      use v5.36;

      return sub ($request) {
          my $name = $request->query_parameters->get('name') // 'world';
          return "Hello, $name!\n";
      };
