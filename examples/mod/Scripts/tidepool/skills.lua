local api = PalForge.pack("tidepool")

local soaked = api.Effect{ id = "tidepool:Soaked", name = "Soaked", duration = 8 }

api.Skill{
  id = "tidepool:Splash",
  element = "water",
  cooldown = 6,
  power = 35,
  events = {
    onHit = function(_, target) soaked:apply(target) end,
  },
}
