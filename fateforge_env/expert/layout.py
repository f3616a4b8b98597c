"""Which row of the network stands for what. No row is about a scene, a hero or an enemy by name."""

from fateforge_env.constants import OBJECTIVES, RESULTS, SEATS, Aura, Gift, Trait
from game_core.expert.deep_set import starts

TIMES = 6  # Rounds left, of which any more count as the last.
KINDS = 3  # Hero, pet and henchman.
WALKS = 13
AMOUNTS = 9
CROWDS = 4

# Of the whole scene. Each has a second row, WHOLE_ROWS on, for the layer that every part shares.
TIME, PARTY, HEROES_LEFT, LACKING, MET, ESCAPED, QUARRY, COMING, AURA, WHOLE_ROWS = starts(
    TIMES,
    SEATS,
    SEATS * TIMES,
    OBJECTIVES * TIMES,
    TIMES,
    2,
    2 * AMOUNTS * TIMES,
    3,
    len(Aura),
)

# Of one part: a character, an enemy, or a zone with an errand.
(
    HEALTH,
    ENERGY,
    KIT,
    ROLLS,
    POWER,
    TRAIT,
    WAY_OUT,
    TO_GOAL,
    TRIP,
    CROWD,
    DANGER,
    ENEMY_HEALTH,
    ENEMY_KIND,
    ENEMY_WALK,
    ENEMY_WAY_OUT,
    ERRAND,
    ERRAND_WALK,
    ERRAND_WAY_OUT,
    HEAD,
) = starts(
    KINDS * AMOUNTS,
    AMOUNTS,
    KINDS * 5,
    KINDS * RESULTS,
    KINDS * len(Gift),
    len(Trait),
    KINDS * WALKS,
    KINDS * WALKS,
    KINDS * WALKS,
    KINDS * 2 * CROWDS,
    KINDS * AMOUNTS,
    2 * 2 * AMOUNTS,
    7,
    2 * 2 * WALKS,
    WALKS,
    4 + CROWDS,
    3 * WALKS,
    WALKS,
    first=2 * WHOLE_ROWS,
)
