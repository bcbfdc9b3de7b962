# Add a Gemfile under code.files to use gems.
apiVersion: functionapp.dev/v1alpha1
kind: FunctionApp
metadata:
  name: hello-ruby
spec:
  language: ruby
  code:
    inline: |
      def handler(context)
        "Hello, #{context.request.params.fetch('name', 'world')}!\n"
      end
