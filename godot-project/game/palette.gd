class_name Palette
## The colours that scripts draw with. The art and the theme use the same ones.

const INK := Color("161826")
const PANEL := Color("23273d")
const TILE_DARK := Color("383e5c")
const TILE_LIGHT := Color("414868")
const MUTED := Color("9aa3c7")
const PAPER := Color("f0ecdf")
const BLUE := Color("62b6f0")
const GREEN := Color("7fd18b")
const GOLD := Color("f4c15d")
const RED := Color("ee6a6a")
