class_name GameEvent
## Every event key of the game, with its arguments. A misspelt constant fails to compile, where a
## misspelt string would only go unheard.

# Sticky: a late subscriber gets the latest value.
const TURN_CHANGED := &"turn_changed"  ## {round: int, team: Unit.Team}
const PROGRESS_CHANGED := &"progress_changed"  ## {level: int, xp: int, xp_needed: int}
const HINT_CHANGED := &"hint_changed"  ## text: String
const TILE_HOVERED := &"tile_hovered"  ## cell: Vector2i

# Instant: the publisher gets the replies.
const WHO_BLOCKS := &"who_blocks"  ## cell: Vector2i -> Piece or null
const WHO_MODIFIES_DAMAGE := &"who_modifies_damage"  ## attacker, target -> Callable, maybe empty

# Sent by a piece, so that listeners and broker rules know whom it concerns.
const WALKED := &"walked"  ## path: Array[Vector2i]
const ATTACKED := &"attacked"  ## target: Unit
const HIT := &"hit"  ## amount: int. Sent by the target; a shield may stop it.
const HIT_BLOCKED := &"hit_blocked"
const WOUNDED := &"wounded"  ## amount: int. The unit survived.
const HEALED := &"healed"  ## amount: int
const SPOKE := &"spoke"  ## text: String
const ENRAGED := &"enraged"
const SUMMONED := &"summoned"
const HERO_DIED := &"hero_died"
const MONSTER_DIED := &"monster_died"
const BOSS_DIED := &"boss_died"
const CHEST_OPENED := &"chest_opened"
const ANY_DEATH := "*_died"  ## A pattern.

# The player's input.
const TILE_CHOSEN := &"tile_chosen"  ## cell: Vector2i
const END_TURN_REQUESTED := &"end_turn_requested"
const PAUSE_REQUESTED := &"pause_requested"

# The course of the battle.
const TURN_STARTED := &"turn_started"  ## team: Unit.Team
const MONSTERS_THINK := &"monsters_think"  ## Async: delivered within a frame budget.
const FINISH_ANIMATIONS := &"finish_animations"  ## Awaited: listeners return once they are still.
const TILES_MARKED := &"tiles_marked"  ## cells: Array[Vector2i]
const XP_GAINED := &"xp_gained"  ## amount: int
const LEVEL_GAINED := &"level_gained"  ## level: int
const ACHIEVEMENT_UNLOCKED := &"achievement_unlocked"  ## title: String, description: String
const SAVING := &"saving"  ## world: Dictionary, to which each listener adds its part
const LOADING := &"loading"  ## world: Dictionary
