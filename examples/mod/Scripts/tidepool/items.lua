local Item = PalForge.pack("tidepool").Item

Item{ id = "tidepool:Shell", name = "Shell", maxStack = 99 }

Item{
  id = "tidepool:Chowder",
  name = "Chowder",
  category = "consumable",
  restores = { satiety = 40, hpRate = 0.1 },
  recipe = { materials = { ["tidepool:Shell"] = 2, Milk = 1 }, station = "CampFire" },
}

for tier, metal in ipairs{ "Copper", "Iron" } do
  Item{
    id = "tidepool:" .. metal .. "Net",
    name = metal .. " Net",
    category = "equipment",
    recipe = { materials = { Fiber = 4 << tier }, work = 10 * tier },
  }
end
