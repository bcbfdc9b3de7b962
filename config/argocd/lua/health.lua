-- The health of an app, a tenant or a cleanup policy. Argo CD runs it without the string and math libraries.
local status = obj.status or {}

-- A request changes no generation, so only its answer shows that status has caught up.
local function unansweredRequest()
  local longestEchoed = 512
  local answered = {}
  for _, request in ipairs(status.requests or {}) do
    answered[request.type] = request.value
  end
  for _, request in ipairs({ "promote", "promote-full", "abort", "rollback", "retry" }) do
    local value = (obj.metadata.annotations or {})["functionapp.dev/" .. request] or ""
    if value ~= "" and #value <= longestEchoed and answered[request] ~= value then
      return request
    end
  end
end

local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready, stalled = conditions.Ready, conditions.Stalled

if ready == nil or status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the operator to see the latest change" }
end
local request = obj.kind == "FunctionApp" and unansweredRequest()
if request then
  return { status = "Progressing", message = "Waiting for the operator to answer the " .. request .. " request" }
end

local waitsForSomeone = { AwaitingPromotion = true, Suspended = true, Expired = true }
local health = "Progressing"
if waitsForSomeone[ready.reason] then
  health = "Suspended"
elseif stalled ~= nil and stalled.status == "True" then
  health = "Degraded"
elseif ready.status == "True" then
  health = "Healthy"
end
return { status = health, message = ready.reason .. ": " .. ready.message }
