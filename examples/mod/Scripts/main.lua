-- Tidepool, a small PalForge pack. Check it with `tenon check`, and no game.
local log = PalForge.utils.log.scope("tidepool")

require("tidepool.items")
require("tidepool.skills")
require("tidepool.pals")
require("tidepool.hud")

log.info("loaded on PalForge " .. PalForge.env.version)
