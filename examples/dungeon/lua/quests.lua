local Quest = require("specs").Quest

local way = Quest{
  id = "way_down",
  title = "The Way Down",
  steps = { { goal = "reach", text = "Find the stairs." } },
}

Quest{
  id = "restless",
  title = "The Restless Dead",
  after = { way.id },
  gold = 50,
  steps = {
    { goal = "defeat", text = "Lay the skeletons to rest.", count = 3 },
    { goal = "fetch", text = "Bring back their lantern." },
  },
}
