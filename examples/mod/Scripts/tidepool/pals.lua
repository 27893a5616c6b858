local api = PalForge.pack("tidepool")

local shell = api.Mesh{ id = "tidepool:shell", kind = "obj", model = "art/shell.obj", scale = 1.5 }

api.Pal{
  id = "tidepool:Hermit",
  name = "Hermit",
  mesh = shell,
  skills = { "tidepool:Splash" },
  events = {
    onDeath = function() api.Item.get("tidepool:Shell"):give(2) end,
  },
}
