# Add a composer.json under code.files to use packages.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello-php
spec:
  language: php
  code:
    inline: |
      <?php

      function handler(array $context)
      {
          $name = $context['request']->getQueryParams()['name'] ?? 'world';
          $context['response']->getBody()->write("Hello, $name!\n");
      }
