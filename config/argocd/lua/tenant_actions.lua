-- selene: allow(unused_variable)
local function discover()
  -- Renewal does not move a fixed time.
  local expiry = (obj.spec or {}).expiry or {}
  return { renew = { disabled = expiry.after == nil and expiry.idleFor == nil } }
end

-- selene: allow(unused_variable)
local function run()
  obj.metadata.annotations = obj.metadata.annotations or {}
  obj.metadata.annotations["functionapp.dev/renewed-at"] = require("os").date("!%Y-%m-%dT%H:%M:%SZ")
  return obj
end
