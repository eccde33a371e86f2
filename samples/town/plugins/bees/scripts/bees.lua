-- A mod: an item effect and a task. content/bees.json puts them to use.

local Apiary = keel.class("Apiary", "WorldSubsystem", {
  is_open = { "bool", default = true, doc = "Whether the hives give honey." },
  stings = "integer",
})

function Apiary:deinitialize()
  print(("The beekeepers were stung %d times."):format(self.stings))
end

-- Honey stills hunger through the town's own effect, and puts off sleep through this one.
local Invigorate = keel.class("Invigorate", "ItemEffect", { amount = { "float", min = 0 } })

function Invigorate:execute(context)
  if not context:will_edit(context.target, "Needs") then return false end
  local needs = context.target.entity.Needs
  needs.fatigue = math.max(needs.fatigue - self.amount, 0)
  return true
end

-- Each agent's `data` is reflected, so a save in the middle of the task goes on from there.
keel.struct("SmokeHiveData", { puffs = { "int32_t", default = 3, min = 1 } })

local SmokeHive = keel.class("SmokeHive", "TreeTask", {
  data = "SmokeHiveData",
  risk = { "double", min = 0, max = 1, doc = "The chance of a sting with each puff." },
})

function SmokeHive:enter(context)
  context:wake_in(0.5)
  return keel.subsystem("Apiary").is_open and "running" or "failed"
end

function SmokeHive:tick(context)
  if context:roll() < self.risk then
    local apiary = keel.subsystem("Apiary")
    apiary.stings = apiary.stings + 1
    return "failed"
  end
  if context.data.puffs == 1 then return "succeeded" end
  context.data.puffs = context.data.puffs - 1
  context:wake_in(0.5)
  return "running"
end
