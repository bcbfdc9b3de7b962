# frozen_string_literal: true

def handler(context)
  name = context.request.params.fetch('name', 'world')
  [200, { 'Content-Type' => 'text/plain; charset=utf-8' }, ["Hello, #{name}!\n"]]
end
