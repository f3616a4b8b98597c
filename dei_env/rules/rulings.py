"""Every rule that the engine follows, with its source."""

from collections.abc import Collection

from dei_env.constants import Weather
from dei_env.rules.pack_rulings import ANY, PACK_RULES
from dei_env.settings import Settings
from game_core.game import Entry, Source
from game_core.settings import rule_entries

WEATHER_TEXTS = {
    Weather.ACID_RAIN: "Scrappers survive it only at Outposts, and at Refuges that are theirs or Neutral",
    Weather.SNOWSTORM: "Units Move one at a time",
    Weather.BLACK_ICE: "Elevators and Bridges are closed",
    Weather.HEAVY_SNOWFALL: "Takes the Scrappers at Refuges, at the foot of Elevators and beneath Bridges",
    Weather.GUSTY_WIND: "Units on Roofs take no part in Action cards, and none comes down",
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
    "Fauns mission phase": "It recycles Captures, sacrifices the Outposts it holds and moves their Lairs.",
    "Fauns final count": "Cards, Resources, and by colour 5 for one Outpost, 15 for two and 30 for more.",
    "Chrono Buy": "The leftmost card that it may buy. The Market's need bonus is added to its Supplies.",
    "Chrono Enlist: Leader": "If Free, he attacks the least force with Supremacy. He gains a Scrapper.",
    "Chrono Enlist: Altar": "One Scrapper, at the Altar where it has fewer Units.",
    "Chrono Enlist: Refuge": "One Scrapper, at its emptiest Refuge. The most needed Outpost breaks a tie.",
    "Chrono Move": "Largest group by Majority, smallest by Minority, and then the same two by Reserve Move.",
    "Chrono Reserve Move": "It places the link that it needs. With all six out, it loses a Supply instead.",
    "Chrono mission phase": "Each Outpost that it controls pays that colour's need bonus.",
    "Chrono final count": "Its cards, 1 for two Technology and 1 for an Energy Cell.",
    "Weather forecast": "One card is in force for a round, and the next round's is known.",
}
_REPORTED = {
    "Seats": "Two to four. Four play on 16 Districts of Ground and Roof Regions.",
    "Pieces": "Each player gets 15 Scrappers and their Leader, a hand of 8, and 3 hidden Advantages.",
    "Entering": "Priority starts at random. The first seat brings 2 Scrappers to a Neutral Refuge.",
    "Rounds": "A game has four. Every seat acts three times in each, by Priority, before the Refresh.",
    "Playing cards": "Two a phase. Face up, the effects come in any order; face down, the card gives a Buy.",
    "Enlist": "A Scrapper appears at a Refuge, the player's or a Neutral one.",
    "Move": "Any group goes to one Linked Region, where it must have Majority.",
    "Collect": "One Resource, under Majority. The board is never restocked.",
    "Build": "A Refuge, an Elevator or a Bridge.",
    "Buy": "A paid card is in hand at once. Each of the four Markets shows three.",
    "Leaders": "No Kill or Weather removes one.",
    "Outposts": "Whoever has Majority in their Region controls them.",
    "Advantages": "Two Outposts of a colour at the end of one's phase 2 reveal its token, for good.",
    "Missions": "One must be scored in phase 3, each column once. A past column pays its lower value.",
    "Refresh": "Face-down cards are recycled and the rest taken back. The fewest Supplies get Priority.",
    "Drones": "Any player with a Drone's card flies it and has its effect where it stops.",
    "Candy Boosts": "There are 16.",
    "Final count": "Bought cards, Resources, Outposts and Advantages are added. The highest total wins.",
}
_INFERRED = {
    "Smaller boards": "9 Districts for two seats, and 12 for three.",
    "Links": "Adjacent Ground Regions are Linked; an Elevator links Ground and Roof, and a Bridge two Roofs.",
    "Rivals' Constructions": "They cannot be used.",
    "Majority value": "Units and bonuses. Supremacy is Majority where the other faction has a Unit.",
    "Majority on arrival": "The arrivals count towards it, and a tie is too little.",
    "Skipping effects": "Any effect of a card, a Drone or an ability may be left, unless it says 'must'.",
    "Buys in a phase": "One card a phase may go face down.",
    "Advantage colours": "A player has one of each.",
    "Where links stand": "An Elevator is in its Ground Region, and a Bridge in both its Roofs.",
    "Pad": "It holds 10 Resources, an Automa's too. With a full pad, nothing is collected.",
    "Kill": "The target takes a Scrapper back.",
    "Market Outposts": "A coloured Market's cards ask for controlled Outposts of its colour.",
    "Refilling": "Empty Market slots are filled at the Refresh.",
    "Drone flight": "Up to two adjacent Regions, whatever the Majority.",
    "Spending Boosts": "One is drawn blind, and gives one more action.",
    "Resources at the end": "1 Supply for two Technology, and 1 for an Energy Cell.",
    "Automa steps": "One Region a Move: an adjacent one for the Fauns, a Linked one for the Cult.",
    "Automa Majority": "An Automa's Move needs Majority on arrival.",
    "Free by Minority": "The Cult looks at those Units only while none on the board is Free by Majority.",
    "Fauns without Technology": "A Move that leads up to a Roof is lost. No Elevator spares the price.",
    "Lairs": "A coloured Enlist goes to the Lair on such an Outpost. One with no Outpost to go to stays.",
    "Nothing to redeploy": "An Automa with no Scrapper in reserve and none Free cannot Enlist.",
    "A Free Balthazar": "He is Free whenever a Unit of his Region is.",
    "Automa mission timing": "After every seat's phase 3, and before the Weather.",
    "Weather's reach": "Snowstorm and Black Ice bind Boosts and abilities. A Logistic Move needs no link.",
    "Gusty Wind's reach": "A Drone or skill that a card gives is part of it. A Boost or an ability is not.",
    "Reserve Move pieces": "While it has only the other kind of link left, that way is closed to it.",
    "Reserve Move debts": "The Supply is owed if the Cult has none, and its total is then below 0.",
    "Answering a Reserve Move": "Rivals react once the link is placed. The group is then counted again.",
    "Chrono need order": "A Buy for the need tries the Markets from the highest bonus down.",
    "One Automa of a kind": "Each has one set of pieces.",
    "Weather timing": "Round 1 has only a forecast. Weather strikes once all seats have finished phase 3.",
}
_STAND_IN = {
    "Districts": "A tile is a Ground with up to two Roofs at its sides. Tiles are shuffled and turned.",
    "Later seats": "Later players enter with more Scrappers. A seat's Units all enter at one Refuge.",
    "Ties for Majority": "Nobody has it.",
    "Constructions": "Three of a kind, built under Majority. A Region has one Refuge, and a pair one link.",
    "Bridge sites": "Any two Roofs that touch one Ground Region. It passes over the first such.",
    "Tactic Move and Collect": "They need no Majority, but a Collect needs a Unit.",
    "Logistic Enlist": "Also at one's own Elevators and Bridges.",
    "Machinery actions": "They also reach a Region with a Drone: for a Move, an adjacent one.",
    "Choosing a Kill": "The killer names a rival who shares a Region, and the rival says which one.",
    "Boost faces": "The 16 are split evenly among Enlist, Move, Collect and Build. A turn spends 16 at most.",
    "Abilities": "What an ability gives fires no other. 'Once a phase' is used up only when taken.",
    "Order of abilities": "The oldest first, a builder's before the rivals', the phase's before the round's.",
    "Placed effects": "An effect 'here' or 'at leader', as a Drone's, needs no Refuge or Majority.",
    "Fly's passengers": "They are the player's own Scrappers where it stops, and need no Majority.",
    "Draco's Kills": "They count as the player's own.",
    "Drone starts": "The Drones take the marked Regions in order.",
    "Adjacency": "Neighbouring Grounds touch. A Roof touches its Ground, and what is across its side.",
    "Open cards": "Hands, face-down cards and Recycle Bins are known to all.",
    "Face-down cards": "One is played only if a Buy can follow. A seat has room for 20 cards at a time.",
    "Outposts asked": "Each Market card says how many.",
    "Boost timing": "In one's own turn, between actions. A spent Boost returns to the bag.",
    "Largest pad": "No ability takes a pad past 100.",
    "Advantage tokens": "They are dealt at random, and their owner may look at them.",
    "Priority ties": "Seats level on Supplies keep their order.",
    "Outposts and Advantages at the end": "2 Supplies for an Outpost, and 3 for a revealed Advantage.",
    "Tied games": "More Resources win, and then the win is shared.",
    "Automa cards": "Two a phase, from a deck that is shuffled when it runs out. Colours show Outposts.",
    "Tie-break tokens": "A fair draw. It also makes any choice that a rival's effect puts to an Automa.",
    "Automa set-up": "Lairs or Refuges start on Outposts. The Leader enters at a Neutral Refuge.",
    "Automa groups": "The Leader moves only when the Free Units are more than the Scrappers.",
    "Reserve Move sites": "A rival's Elevator or Bridge takes the site. A paid Move needs none.",
    "Automa icons": "A triangle is Technology, a circle Energy, and the Cult's own icon an Altar on the map.",
    "Chrono needs": "A new draw each round ranks the Markets, from a bonus of 3 down to none.",
    "Weather and Automas": "It binds them as it does players. Black Ice stops all but a paid Reserve Move.",
}
_SETTINGS = {
    "Rivals' Constructions": ("rival_constructions",),
    "Majority on arrival": ("tie_is_enough",),
    "Buys in a phase": ("one_buy_a_phase",),
    "Automa Majority": ("automa_needs_majority",),
    "Free by Minority": ("minority_units",),
    "Weather timing": ("weather_strikes",),
    "Automa mission timing": ("automa_mission",),
    "Lairs": ("fauns_enlist",),
    "Fauns without Technology": ("fauns_unpaid_climb",),
    "The Automa's Citadel": ("automa_holds_citadel",),
    "Later seats": ("later_scrappers",),
    "Weather and Automas": ("weather_binds_automa",),
    "Vending Machine's Boosts": ("boosts_are_held",),
}


def rulings(settings: Settings, modules: Collection[str], factions: Collection[str]) -> list[Entry]:
    texts = {
        Source.PUBLISHED: _PUBLISHED,
        Source.REPORTED: _REPORTED,
        Source.INFERRED: _INFERRED,
        Source.STAND_IN: _STAND_IN,
    }
    entries = rule_entries(texts, _SETTINGS, settings)
    parts = [part for part in PACK_RULES if part in modules or part in factions]
    for part in [ANY, *parts] if parts else []:
        for name, source, text in PACK_RULES[part]:
            entries += rule_entries({source: {name: text}}, _SETTINGS, settings)
    return entries
