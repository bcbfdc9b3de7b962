-- The health of a revision. It shows in the tree below its app, and does not count towards the Application's.
local status = obj.status or {}
local healthOf = { Stable = "Healthy", Retired = "Healthy", Rejected = "Degraded" }

local message = status.phase or "New"
if status.phase == "Rejected" and status.failure ~= nil then
  message = status.failure.reason .. ": " .. status.failure.message
end
return { status = healthOf[status.phase or ""] or "Progressing", message = message }
