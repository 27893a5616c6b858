-- The shapes of the dungeon's quests, and the constructor that defines one.
local schema = require("tenon.schema")

local Step = schema.define("Quest.Step", {
  { "goal", type = "string", values = { "reach", "defeat", "fetch" }, required = true, doc = "what the player must do" },
  { "text", type = "string", required = true, check = schema.nonEmpty, doc = "the line in the journal" },
  { "count", type = "integer", min = 1, default = 1, doc = "how many times" },
})

local Spec = schema.define("Quest.Spec", {
  { "id", type = "string", required = true, check = schema.validId, doc = "what other quests call it" },
  { "title", type = "string", required = true, doc = "its heading in the journal" },
  { "after", type = "table", arrayOf = "string", ref = "Quest", doc = "the quests that must be done first" },
  { "steps", type = "table", arrayOf = Step, required = true, doc = "done in order" },
  { "gold", type = "integer", min = 0, max = 1000, default = 0, doc = "paid at the end" },
  { "onDone", type = "function", sig = "fun(quest: Quest.Handle)", doc = "called at the end" },
}, { handle = "Quest.Handle" })

return {
  Quest = schema.constructor("Quest", Spec, {
    check = function(quest) return #quest.steps ~= 0, "a quest needs at least one step", "steps" end,
  }),
}
