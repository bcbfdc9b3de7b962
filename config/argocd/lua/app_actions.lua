-- The requests that make sense for an app now, each with the revision that it is about.
local function targets()
  local status = obj.status or {}
  if status.observedGeneration ~= obj.metadata.generation or obj.spec.suspend then
    return {}
  end
  local stable, candidate, previous = status.stable, status.candidate, status.previous
  local found = {}

  if status.rejection then
    found.retry = status.rejection.revision
  elseif status.rollback then
    found.retry = status.rollback.insteadOf
  elseif candidate and candidate.setback then
    found.retry = candidate.revision
  elseif stable and stable.setback then
    found.retry = stable.revision
  end
  if (obj.spec.pinnedRevision or "") ~= "" then
    return found
  end

  if candidate and not (status.rollback and status.rollback.revision == candidate.revision) then
    found.promote = candidate.revision
    found["promote-full"] = candidate.revision
    found.abort = candidate.revision
    found.rollback = stable and stable.revision
  elseif not candidate and previous and not previous.rolledBack then
    found.rollback = previous.revision
  end
  return found
end

-- selene: allow(unused_variable)
local function discover()
  local found, actions = targets(), {}
  for _, request in ipairs({ "promote", "promote-full", "abort", "rollback", "retry" }) do
    actions[request] = { disabled = found[request] == nil }
  end
  return actions
end

-- A request is an annotation that Git does not hold, so self-heal leaves it be.
-- selene: allow(unused_variable)
local function run(request)
  local revision = targets()[request]
  if revision == nil then
    error("the app has nothing to " .. request .. " any more; refresh it", 0)
  end
  obj.metadata.annotations = obj.metadata.annotations or {}
  obj.metadata.annotations["functionapp.dev/" .. request] = revision .. "/argocd-" .. obj.metadata.resourceVersion
  return obj
end
