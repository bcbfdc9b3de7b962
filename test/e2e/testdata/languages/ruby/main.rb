require_relative 'lib/words'

def handler(context)
  request = context.request
  query = request.GET
  case query['do']
  when 'create' then [201, { 'X-Echo' => request.headers['X-Custom'] }, ['made']]
  when 'echo' then request.body.read
  when 'long' then 'x' * 8000
  when 'fail' then raise 'out of cheese'
  when 'overrun' then nil while true
  else greeting(query.fetch('name', 'world'))
  end
end
