local function shellCount()
  return "Shells: " .. Item.get("tidepool:Shell"):count()
end

local hud = UI{
  id = "tidepool:Hud",
  host = "game",
  root = UI.Border{
    color = { 0, 0.1, 0.2, 0.6 },
    UI.HBox{ UI.Sprite{ icon = "Fiber" }, UI.Label{ text = shellCount, padding = 4 } },
  },
}

require("palforge.core.event").on("world.ready", function() hud:mount() end)
