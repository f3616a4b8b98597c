"""The rules of the pack's factions and modules that are in no card's own text, with their sources."""

from game_core.game import Source

PUBLISHED, REPORTED, INFERRED, STAND_IN = Source.PUBLISHED, Source.REPORTED, Source.INFERRED, Source.STAND_IN
ANY = ""

# By the faction or module that brings them: each rule's name, source and text.
PACK_RULES: dict[str, tuple[tuple[str, Source, str], ...]] = {
    ANY: (
        (
            "Pack prices",
            STAND_IN,
            "The price, Outposts and Supplies of every one of the pack's Market cards.",
        ),
        ("Pack abilities", INFERRED, "They also answer what other abilities give, though never themselves."),
        ("Skills without a 'may'", INFERRED, "They must be used. A card's effects may still be left."),
        ("Drone cards", INFERRED, "Those that name a Drone, a faction's own included."),
        (
            "Placing and taking",
            INFERRED,
            "Only what a text calls an Enlist or a Collect action sets off what follows those. So "
            "Excavation, Ripli, Madness and Max, the Mechanical Arm, Industrial No. 7 and the cubes do not.",
        ),
        (
            "Forced moves",
            INFERRED,
            "They ignore Majority unless they say so, and take Machines too, though never by Elevator.",
        ),
        (
            "What a forced move sets off",
            INFERRED,
            "Of those that a Unit's owner makes, only Fear's is a Move action. After any of them, a Leader "
            "may hire and a figure's own skill answers.",
        ),
        (
            "Moving a rival's Unit",
            INFERRED,
            "Mind Control and Evacuation are the mover's Move actions: their abilities and tolls apply.",
        ),
        ("Skills instead", INFERRED, "One replaces any Enlist, but no Move that is tied to a given Unit."),
        (
            "A Drone's Enlist",
            INFERRED,
            "It is the player's Enlist action, so Alpha and Envoy of Gaia bind it.",
        ),
        ("Automas and Mercenaries", STAND_IN, "An Automa hires none, wherever its Leader is driven."),
        ("The Automa's Lairs", INFERRED, "Unlike a player's, they are no Constructions."),
        ("End of a phase", INFERRED, "For a player's abilities, it is the end of that player's own turn."),
        ("Boosts for an Automa", STAND_IN, "It takes none where a rival's skill would give it one."),
        ("Chains of abilities", STAND_IN, "A turn has at most 200 skills and abilities that always fire."),
    ),
    "Psionics": (
        (
            "Signal tokens",
            PUBLISHED,
            "The weakest is placed first. Round 3 boxes those of 1, and round 4 of 2.",
        ),
        (
            "Signals on cards",
            PUBLISHED,
            "A bought card leaves its token on the Market. All return at the Refresh.",
        ),
        ("Psionic Units", REPORTED, "Five Leaders and Signal tokens, and no Scrappers."),
        ("Psionic Building", INFERRED, "They never Build, as the Informant's starter cards imply."),
        ("Psionic missions", INFERRED, "One takes the place of the round's Mission, and is then used up."),
        (
            "A Psionic's Leader",
            INFERRED,
            "Where a text says 'your Leader', it holds for each of them, the Banner's +2 included.",
        ),
        ("Signals alone", INFERRED, "They give Majority without a Unit, and so allow a Collect."),
        (
            "Mind Control's Collect",
            INFERRED,
            "The Psionics keep the Resource. Kit need not be near the Unit.",
        ),
        (
            "Mind Control's rules",
            INFERRED,
            "Its Collect needs the Unit's Majority. The Psionics' own Collect effects apply, not the Unit's.",
        ),
        (
            "Fear in a Snowstorm",
            INFERRED,
            "It is one Move action, and so each rival picks one Unit to flee.",
        ),
        (
            "Fear and the Snow Hunter",
            INFERRED,
            "Madness and Max flee with the rest, who then go to the Ground if any is adjacent.",
        ),
        ("Kit B's opponent", INFERRED, "It is the one with the fewest Resources."),
        ("Psionic Impulse's cards", INFERRED, "Those on a pad are the ones played face up in this round."),
        ("Signal supply", STAND_IN, "Four tokens of each strength. One that Instills Fear returns to it."),
    ),
    "Wild": (
        (
            "Wolves' Enlist",
            INFERRED,
            "With Nikita, Refuge or not.",
        ),
        ("Tolstoy", INFERRED, "He is no Unit, and has no strength but from Fierce Roar."),
        (
            "Training and Sniff",
            INFERRED,
            "A Wolf that Training recalls is placed, and so may Move. One flown or carried is not.",
        ),
        (
            "Feral Rule's Drones",
            INFERRED,
            "A card that activates any Drone is no Drone card, so it may be used.",
        ),
        ("Tolstoy cards played", INFERRED, "A Moment counts those face up in this round."),
        ("Natural Advantages", STAND_IN, "2, 4 and 6 Wolves on the board reveal them, after phase 2."),
        ("Tolstoy's start", STAND_IN, "He enters with Nikita."),
    ),
    "Fauns": (
        (
            "Capture as a Buy",
            PUBLISHED,
            "Whatever answers a purchase, or counts cards bought, counts a Capture.",
        ),
        ("Capture's Outposts", INFERRED, "It needs none, as for the Automa."),
        (
            "Altar's actions",
            INFERRED,
            "It may Collect too. A Move or a Collect needs Majority.",
        ),
        (
            "Altar's Enlist",
            INFERRED,
            "It needs Majority there, and neither Lilith nor a Lair: the Altar's text names the Region.",
        ),
        (
            "Growth's limit",
            INFERRED,
            "Three of a colour, purple too. Past that, Sacrifice of an Outpost pays and removes none.",
        ),
        ("Fauns' Advantages", INFERRED, "They have Growth instead. A purple Outpost leaves no cube."),
        ("Free Life's Mission", INFERRED, "It is not completed, so it uses no column and ignores any Order."),
        ("Sacrifice of Souls' Kills", INFERRED, "One on each rival, who chooses among those Regions."),
        ("Fauns' pieces", STAND_IN, "Eight Lairs. The Altar and the first Lair enter with Lilith."),
    ),
    "Purebred": (
        (
            "Subjugation and Drones",
            INFERRED,
            "A Drone's Collect is the player's Collect action: it needs Supremacy, and yields a second.",
        ),
        (
            "Barracks as Refuges",
            INFERRED,
            "They count wherever Refuges are counted, so they meet the condition of Ahab's early No. 1.",
        ),
        (
            "A short Denunciation",
            INFERRED,
            "With fewer Units at Big Ben than the rank, all retreat, and the whole rank is scored.",
        ),
        ("Motivation's yield", INFERRED, "A Resource taken from a rival also brings Subjugation's second."),
        ("Subjugation and exchanges", INFERRED, "The second Resource is of the type that is kept."),
        ("Inspection and Lairs", INFERRED, "A Lair is placed and not built, so it brings no Inspection."),
        ("Tolls", INFERRED, "None is due if the Move had a way that needed no rival's Construction."),
        ("Undisputed Power's end", INFERRED, "It lasts through the turn's Advantages and Mission."),
        ("Bribe's price", INFERRED, "The Technology is paid before looking into the supply."),
        ("Purebred set-up", STAND_IN, "One Leader, Boris in Citadel mode, and three of the eight tokens."),
        (
            "Barracks' places",
            STAND_IN,
            "Two, each with a Scrapper, on Grounds with no Outpost, Refuge or rival.",
        ),
        (
            "Order tokens",
            STAND_IN,
            "Two of each sign. The Purebred lay them on entering, and alone know which.",
        ),
    ),
    "informant": (
        ("Informant Outposts", REPORTED, "They are yellow."),
        ("Moments", INFERRED, "One is tested as its card is played, and replaces the plain effects."),
        (
            "Fewest Scrappers",
            INFERRED,
            "Signals count only in the Psionics' own Moment, so a rival of theirs never has it.",
        ),
        ("Dominance", INFERRED, "It is Supremacy."),
        ("Informant cards held", INFERRED, "A Moment counts those in hand or face up."),
        (
            "Informant set-up",
            STAND_IN,
            "A starter card each, a token for all but the Fauns, and Outposts for the seats and one more.",
        ),
    ),
    "industrial": (
        (
            "Machines",
            PUBLISHED,
            "One takes a Scrapper's place, counts 2, and ignores Majority and Elevators.",
        ),
        (
            "Machines' moves",
            INFERRED,
            "Of its owner's Moves, only a flight takes one. Its card may move it as soon as it is placed.",
        ),
        (
            "Eal on the Ground",
            INFERRED,
            "Driven or carried there, it must first step up to an adjacent Roof.",
        ),
        ("Machines' ways", INFERRED, "Eal crosses Bridges, Ripli Grounds and Bridges, Slizen any border."),
        ("Passengers", INFERRED, "Slizen takes any Units but Madness and Max, and in a Snowstorm none."),
        ("Collects at Elevators", INFERRED, "Card No. 5 needs neither a Unit nor Majority there."),
        ("Industrial Market", STAND_IN, "It stands in the black Market's place, for the Automas too."),
    ),
    "equipment": (
        ("Equipment effects", INFERRED, "They last while the card lies face up, until the Refresh."),
        ("Leader actions", INFERRED, "All but the Banner's need their usual Refuge or Majority."),
        (
            "Metal Detector's Region",
            INFERRED,
            "It need hold no Resource, and keeps all, even from Alexandra.",
        ),
        (
            "Equipment set-up",
            STAND_IN,
            "A token for all but the Fauns, and purple Outposts for the seats and one more.",
        ),
        ("Vending Machine's Boosts", STAND_IN, "One that it gives back cannot be spent in the same phase."),
    ),
    "mercenaries": (
        ("Hiring", PUBLISHED, "A Leader that moves to a Mercenary may hire it, if its terms are met."),
        (
            "Hired Units",
            INFERRED,
            "A player has one at most. It is a Unit of strength 1 that no Kill removes.",
        ),
        (
            "Identical symbols",
            INFERRED,
            "Actions of a kind, in any colour, among the plain effects of the cards one played, Ahab's too.",
        ),
        ("Snow Hunter's Moves", INFERRED, "Only a card's Move will do, and not a Candy Boost's."),
        ("Mercenaries' start", STAND_IN, "Each on a random Ground without a Refuge."),
    ),
    "citadel": (
        (
            "Looting",
            PUBLISHED,
            "Once a phase, the controller takes a wall Scrapper to a Neutral Refuge for 3.",
        ),
        ("Citadel Missions", REPORTED, "One of each round's two."),
        (
            "Ahab's cards",
            REPORTED,
            "Four show each round. One whose condition is met replaces a card from hand.",
        ),
        (
            "Ahab's actions",
            INFERRED,
            "He is the player's Unit for the card. It acts in his Region, or Moves him.",
        ),
        ("Ahab's Capture", INFERRED, "It is a Buy, except for the Fauns."),
        ("Ahab's Drone Action", INFERRED, "It activates any Drone, wherever it is."),
        ("Most Scrappers", INFERRED, "A tie is not enough, as for the Informant's 'fewest'."),
        ("Attack on Yeager's Regions", INFERRED, "His own needs Majority too."),
        ("Looting's Scrapper", INFERRED, "It is the controller's own."),
        (
            "Yeager on the walls",
            INFERRED,
            "He is no Drone there, for any skill or mission that names Drones.",
        ),
        ("Alliance's Scrappers", INFERRED, "The player's own."),
        (
            "Control of the Citadel",
            STAND_IN,
            "It goes with Majority in more wall Regions than any other seat.",
        ),
        (
            "The Automa's Citadel",
            STAND_IN,
            "Against an Automa, control takes three walls. Until then, each Automa Loots 3 a phase.",
        ),
        (
            "Citadel layout",
            STAND_IN,
            "Its walls are four central Grounds. Yeager and Ahab start on opposite ones.",
        ),
        (
            "Yeager's deck",
            STAND_IN,
            "A card follows each phase, after any Weather. An empty deck is shuffled.",
        ),
    ),
    "yeager": (
        (
            "Yeager's passengers",
            INFERRED,
            "From its start and one Region between. Madness and Max ride alone, as all do in a Snowstorm.",
        ),
    ),
    "retribution": (
        ("Retribution cards", STAND_IN, "Each round begins with two a player. An Automa has none."),
        (
            "Denunciation",
            STAND_IN,
            "With Majority at Big Ben, a turn may end by discarding one for its rank.",
        ),
        ("Retreat", STAND_IN, "As many Units as the rank then leave Big Ben, each for a Linked Region."),
        ("Retribution track", STAND_IN, "Each space is a Supply at the end."),
    ),
    "boost-market": (
        (
            "Mixed Markets",
            PUBLISHED,
            "A coloured Market keeps 8 at random of its old and new cards, and its Drones.",
        ),
    ),
}
