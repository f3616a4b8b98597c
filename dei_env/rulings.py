"""Every rule that the engine follows, with its source."""

from dei_env.settings import Settings
from dei_env.terms import Weather
from game_core.game import Entry, Source
from game_core.settings import rule_entries

WEATHER_TEXTS = {
    Weather.ACID_RAIN: "Takes every Scrapper that is not at an Outpost, a Neutral Refuge or its own Refuge",
    Weather.SNOWSTORM: "Units Move one at a time",
    Weather.BLACK_ICE: "Elevators and Bridges are closed",
    Weather.HEAVY_SNOWFALL: "Takes every Scrapper at a Refuge, at the foot of an Elevator or beneath a Bridge",
    Weather.GUSTY_WIND: "Units may go up to a Roof, but do nothing there and cannot leave",
    Weather.SOLAR_FLARE: "Each occupied Region loses a Resource, chosen by the first seat in Priority",
}
_PUBLISHED = {
    "Tactic Enlist": "A red Enlist may also go where the player has a Unit.",
    "Logistic Move": "A blue Move may also change level where there is no Elevator.",
    "Logistic Collect": "A blue Collect may turn the Technology that it takes into an Energy Cell.",
    "Market decks": "A coloured Market has 8 cards, and Drone cards besides.",
    "Automa Collect": "Under its Majority, from the Region that has least of the Resource shown.",
    "Automa Free Units": "Those that Majority can spare, and all in a Region bare of Resources and Outposts.",
    "Automa destination": "Among Regions with the object shown, the one with the most Resources.",
    "Automa reserve": "Out of Scrappers, it takes one from where it has the most Free Units.",
    "Fauns Capture": "The rightmost card that it can pay for, whatever Outposts the card asks.",
    "Fauns Move": "Its largest Free group under Majority, or else its smallest without.",
    "Fauns climb": "A Move from the Ground up to a Roof costs it a Technology.",
    "Fauns Enlist": "One Scrapper, in a Region with the object shown.",
    "Fauns mission phase": "It recycles its Captures, sacrifices the Outposts that it controls and moves their Lairs.",
    "Fauns final count": "Its cards and Resources, and 5, 15 or 30 for 1, 2 or more Outposts of each colour.",
    "Chrono Buy": "The leftmost card that it may buy. The Market's need bonus is added to its Supplies.",
    "Chrono Enlist: Leader": "A Free Balthazar attacks the smallest force with Supremacy. A Scrapper joins him.",
    "Chrono Enlist: Altar": "One Scrapper, at the Altar where it has fewer Units.",
    "Chrono Enlist: Refuge": "One Scrapper, at its emptiest Refuge, and among those at the most needed Outpost.",
    "Chrono Move": "Largest group by Majority, smallest by Minority, and then the same two by Reserve Move.",
    "Chrono Reserve Move": "It places the Elevator or Bridge that it needs, or having none loses a Supply.",
    "Chrono mission phase": "Each Outpost that it controls pays that colour's need bonus.",
    "Chrono final count": "Its cards, 1 for two Technology and 1 for an Energy Cell.",
    "Weather forecast": "One card is in force for a round, and the next round's is known.",
}
_REPORTED = {
    "Seats": "Two to four. Four play on 16 Districts of Ground and Roof Regions.",
    "Pieces": "A faction has a Leader, 15 Scrappers, 8 cards and 3 face-down Advantages.",
    "Entering": "Priority starts at random. The first player enters a Neutral Refuge with the Leader and 2 Scrappers.",
    "Rounds": "Four, of three Action Phases and a Refresh. Each phase goes round in Priority order.",
    "Playing cards": "Two a phase. Face up, the effects come in any order; face down, the card gives a Buy.",
    "Enlist": "A Scrapper comes to an own or Neutral Refuge.",
    "Move": "Any group goes to one Linked Region, where it must have Majority.",
    "Collect": "One Resource, under Majority. The board is never restocked.",
    "Build": "A Refuge, an Elevator or a Bridge.",
    "Buy": "A paid card is in hand at once. Each of the four Markets shows three.",
    "Leaders": "No Kill or Weather removes one.",
    "Outposts": "Whoever has Majority in their Region controls them.",
    "Advantages": "Two Outposts of a colour at the end of one's phase 2 reveal its token, for good.",
    "Missions": "One must be scored in phase 3, each column once. A past round's column pays its lower value.",
    "Refresh": "Face-down cards are recycled and the rest taken back. The fewest Supplies get Priority.",
    "Drones": "Any player with a Drone's card flies it and has its effect where it stops.",
    "Candy Boosts": "There are 16.",
    "Final count": "Market cards, recycled ones too, Resources, Outposts and Advantages. The most Supplies wins.",
}
_INFERRED = {
    "Smaller boards": "9 Districts for two seats, and 12 for three.",
    "Links": "Adjacent Ground Regions are Linked; an Elevator links Ground and Roof, and a Bridge two Roofs.",
    "Rivals' Constructions": "They cannot be used.",
    "Majority value": "Units and bonuses. Supremacy is Majority where the other faction has a Unit.",
    "Majority on arrival": "The arrivals count towards it, and a tie is too little.",
    "Skipping effects": "Any effect of a card, a Drone or an ability may be left.",
    "Buys in a phase": "One card a phase may go face down.",
    "Open cards": "Hands, face-down cards and Recycle Bins are known to all.",
    "Pad": "It holds 10 Resources, an Automa's too. With a full pad, nothing is collected.",
    "Kill": "The target takes a Scrapper back.",
    "Market Outposts": "A coloured Market's cards ask for controlled Outposts of its colour.",
    "Refilling": "Empty Market slots are filled at the Refresh.",
    "Drone flight": "Up to two adjacent Regions, whatever the Majority.",
    "Spending Boosts": "A Boost is drawn blind, and spent in one's own turn for one action. It returns to the bag.",
    "Resources at the end": "1 Supply for two Technology, and 1 for an Energy Cell.",
    "Automa steps": "One Region a Move: an adjacent one for the Fauns, a Linked one for the Cult.",
    "Automa Majority": "An Automa's Move needs Majority on arrival.",
    "Free by Minority": "The Cult looks at those Units only while none on the board is Free by Majority.",
    "Reserve Move pieces": "Lacking the one kind that it needs costs the Cult the Supply too. Supplies stop at 0.",
    "Chrono need order": "A Buy for the need tries the Markets from the highest bonus down.",
    "One Automa of a kind": "Each has one set of pieces.",
    "Weather timing": "Round 1 has only a forecast. Weather strikes once all seats have finished phase 3.",
}
_STAND_IN = {
    "Districts": "One Ground and one or two Roofs, each Roof at a side of its tile.",
    "Later seats": "Later players enter with more Scrappers. A seat's Units all enter at one Refuge.",
    "Ties for Majority": "Nobody has it.",
    "Constructions": "Three of each kind, built under Majority. A Region has one Refuge, and a pair one link.",
    "Bridge sites": "Any two Roofs adjacent to one Ground Region, over which the Bridge then passes.",
    "Tactic Move and Collect": "They need no Majority, but a Collect needs a Unit.",
    "Logistic Enlist": "Also at one's own Elevators and Bridges.",
    "Machinery actions": "They also reach a Region with a Drone: for a Move, an adjacent one.",
    "Choosing a Kill": "The killer names a rival who shares a Region. That rival says where the Scrapper goes.",
    "Boost faces": "Four each of Enlist, Move, Collect and Build.",
    "Abilities": "What an ability gives fires no other ability.",
    "Advantage tokens": "Each player is dealt one of each colour, and may look at them.",
    "Priority ties": "Seats level on Supplies keep their order.",
    "Outposts and Advantages at the end": "2 Supplies for an Outpost, and 3 for a revealed Advantage.",
    "Tied games": "More Resources win, and then the win is shared.",
    "Automa cards": "Two a phase, from a deck that is shuffled when it runs out. Colours show Outposts.",
    "Tie-break tokens": "A fair draw. It also makes any choice that a rival's effect puts to an Automa.",
    "Automa set-up": "Lairs or Refuges start on Outposts. The Leader enters at a Neutral Refuge.",
    "Automa groups": "The Leader moves only when the Free Units are more than the Scrappers.",
    "Chrono needs": "Each round the four Markets are dealt the bonuses 3, 2, 1 and 0.",
    "Weather and Automas": "It binds them as it does players. Black Ice also stops Reserve Moves.",
}
_SETTINGS = {
    "Rivals' Constructions": ("rival_constructions",),
    "Majority on arrival": ("tie_is_enough",),
    "Buys in a phase": ("one_buy_a_phase",),
    "Automa Majority": ("automa_needs_majority",),
    "Free by Minority": ("minority_units",),
    "Weather timing": ("weather_strikes",),
    "Later seats": ("later_scrappers",),
    "Weather and Automas": ("weather_binds_automa",),
}


def rulings(settings: Settings) -> list[Entry]:
    texts = {
        Source.PUBLISHED: _PUBLISHED,
        Source.REPORTED: _REPORTED,
        Source.INFERRED: _INFERRED,
        Source.STAND_IN: _STAND_IN,
    }
    return rule_entries(texts, _SETTINGS, settings)
