"""D.E.I.'s actions and events in words."""

from collections.abc import Sequence

from dei_env.constants import (
    ACTIONS,
    AHAB_ROW,
    BLOCK,
    BOOSTS,
    HAND,
    MAX_DRONES,
    MAX_EFFECTS,
    MAX_FIGURES,
    MAX_MARKETS,
    MAX_OPTIONS,
    MISSIONS_LAID,
    REGIONS,
    SEATS,
    SLOTS,
    TILE_REGIONS,
    Automa,
    Colour,
    Construction,
    Group,
    Market,
    Order,
    Outpost,
    Pick,
    Play,
    Target,
)
from dei_env.content import schema
from dei_env.events import EventKind
from dei_env.settings import MODULES
from dei_env.vocabulary import Primitive
from game_core.content.fields import words
from game_core.game import Action, Entry, Event

RESOURCE_NAMES = ("Technology", "Energy Cell", "Technology, as an Energy Cell")
SCORES = {
    EventKind.SCORE_MISSION: "Missions",
    EventKind.SCORE_EFFECT: "card and ability effects",
    EventKind.SCORE_NEED: "Chrono needs",
    EventKind.SCORE_NEED_OUTPOSTS: "Outposts, by Chrono need",
    EventKind.SCORE_RESERVE_MOVE: "Reserve Moves",
    EventKind.SCORE_CARDS: "Market cards",
    EventKind.SCORE_RESOURCES: "Resources",
    EventKind.SCORE_OUTPOSTS: "Outposts",
    EventKind.SCORE_ADVANTAGES: "Advantages",
    EventKind.SCORE_SACRIFICES: "sacrificed Outposts",
    EventKind.SCORE_GOAL: "faction missions",
    EventKind.SCORE_LOOT: "Looting the Citadel",
    EventKind.SCORE_TOLL: "rivals' use of Constructions",
    EventKind.SCORE_PENALTY: "penalties",
    EventKind.SCORE_MERCENARY: "Mercenaries",
    EventKind.SCORE_GROWTH: "Growth",
    EventKind.SCORE_RETRIBUTION: "the Retribution track",
    EventKind.SCORE_HANDICAP: "the handicap",
}
_SENTENCES: dict[int, str] = {
    **{kind: f"scores {{amount}} for {what}" for kind, what in SCORES.items()},
    EventKind.FACTION: "plays {item}",
    EventKind.HOLDS: "has {item}",
    EventKind.TILE: "District {detail} is {item}, turned {degrees} degrees",
    EventKind.MISSION_LAID: "Mission {detail} is {item}",
    EventKind.MARKET_CARD: "Market slot {detail} shows {item}",
    EventKind.PRIORITY: "has place {number} in Priority",
    EventKind.PHASE: "begins phase {ordinal} of round {number}",
    EventKind.ENTER: "enters at {region} with the Leader and {amount} Scrappers",
    EventKind.PLAY: "plays {item}",
    EventKind.DISCARD: "plays {item} face down",
    EventKind.ENLIST: "Enlists in {region}",
    EventKind.MOVE: "Moves {amount} from {source} to {region}",
    EventKind.MOVE_LEADER: "Moves the Leader{company} from {source} to {region}",
    EventKind.COLLECT: "Collects in {region}: {resource}",
    EventKind.BUILD: "Builds in {source}: {construction}",
    EventKind.BUY: "Buys {item}",
    EventKind.KILL: "loses a Scrapper in {region}",
    EventKind.DRONE: "flies {item} to {region}",
    EventKind.AIRLIFT: "sends a Scrapper from {source} to {region}",
    EventKind.GAIN_RESOURCE: "gains {amount} {gained}",
    EventKind.GAIN_BOOST: "draws a Candy Boost",
    EventKind.BOOST_FACE: "sees that it gives: {face}",
    EventKind.SPEND_BOOST: "spends a Candy Boost: {face}",
    EventKind.ABILITY: "may use the ability of {item}",
    EventKind.ADVANTAGE: "reveals {item}",
    EventKind.SCORE_MISSION: "scores {amount} for {item}{late}",
    EventKind.FORECAST: "The forecast is {item}",
    EventKind.WEATHER: "The Weather is {item}",
    EventKind.LOST_TO_WEATHER: "loses {amount} to the Weather in {region}",
    EventKind.SOLAR_FLARE: "lets the Solar Flare take from {region}: {resource}",
    EventKind.AUTOMA_CARD: "draws {item} ({text})",
    EventKind.FOLLOWS: "is to {order}: {clause}",
    EventKind.CANNOT: "cannot {order}",
    EventKind.CAPTURE: "Captures {item}",
    EventKind.MOST_BY_MAJORITY: "picks the largest Free group by Majority: {amount} in {region}",
    EventKind.FEWEST_BY_MINORITY: "picks the smallest Free group by Minority: {amount} in {region}",
    EventKind.RESERVE_MOST_BY_MAJORITY: "picks for a Reserve Move, by Majority: {amount} in {region}",
    EventKind.RESERVE_FEWEST_BY_MINORITY: "picks for a Reserve Move, by Minority: {amount} in {region}",
    EventKind.PAY_TO_CLIMB: "pays a Technology to climb to {region}",
    EventKind.REDEPLOY: "has no Scrapper in reserve, and takes one from {region}",
    EventKind.BALTHAZAR: "sends Balthazar from {source} to {region}",
    EventKind.SACRIFICE_OUTPOST: "sacrifices the {colour} Outpost in {region}",
    EventKind.LAIR: "puts a Lair in {region}",
    EventKind.NEED: "needs the {market} Market, for a bonus of {amount}",
    EventKind.MODULE: "This game has the module {module}",
    EventKind.OUTPOST_LAID: "{region} has a {colour} Outpost",
    EventKind.SKILL: "uses {item}",
    EventKind.LEADER: "is led by {item}",
    EventKind.PLACE: "places a Scrapper in {region}",
    EventKind.FIGURE_SET_UP: "{item} stands in {region}",
    EventKind.FIGURE: "is joined by {item} in {region}",
    EventKind.MOVE_FIGURE: "has {item} go from {source} to {region}",
    EventKind.DRONE_PLACED: "puts {item} in {region}",
    EventKind.SIGNAL: "puts a Signal of {amount} in {region}",
    EventKind.SIGNAL_LIFTED: "takes a Signal of {amount} from {region}",
    EventKind.SIGNAL_ON: "puts a Signal of {amount} on {item}",
    EventKind.PAY_RESOURCE: "gives up {amount} {gained}",
    EventKind.SPOIL: "sacrifices in {region}: {resource}",
    EventKind.DEMOLISH: "loses in {source}: {construction}",
    EventKind.LAIR_LOST: "loses the Lair in {region}",
    EventKind.MOMENT: "has the Moment of {item}",
    EventKind.CARD_GONE: "puts {item} in the {bin}",
    EventKind.BORROW: "has the effects of {item}",
    EventKind.GOAL_SHOWN: "turns up the mission {item}",
    EventKind.GOAL: "completes {item}",
    EventKind.ORDER_DRAWN: "sees that the next Order {sign} a reward",
    EventKind.ORDER: "lays an Order on Mission {detail}",
    EventKind.ORDER_SHOWN: "turns up the Order on Mission {detail}, which {sign} its reward",
    EventKind.AHAB_SHOWN: "Ahab's card {detail} is {item}",
    EventKind.AHAB_CARD: "plays {item}",
    EventKind.YEAGER_CARD: "Yeager's card is {item}",
    EventKind.YEAGER: "Yeager goes on to {region}",
    EventKind.PENALTY: "draws the Retribution card {item}",
    EventKind.DENOUNCE: "denounces {item}, for {amount} on the track",
}

_ENLISTS = {
    Target.LEADER: "a Free Balthazar falls on the smallest force with Supremacy, and a Scrapper joins him",
    Target.ALTAR: "at the Altar where it has the fewest Units",
    Target.REFUGE: "at its Refuge with the fewest Units, and then with the most needed Outpost",
}


def region_name(board: schema.Map | None, region: int) -> str:
    """'Ground 4' or 'Roof 4a' on a board of tiles."""
    if board is not None:
        return board.regions[region % len(board.regions)].name
    district, index = divmod(region, TILE_REGIONS)
    return f"Roof {district}{' ab'[index]}" if index else f"Ground {district}"


def _clause(order: Order, target: Target, automa: int) -> str:
    """How an Automa carries out an order. The choice of a group to Move has events of its own."""
    if order is Order.MOVE:
        step = "an adjacent" if automa == Automa.FAUNS else "a Linked"
        return f"a Free group goes to {step} Region that has it, and of several to the richest"
    if order is Order.ENLIST:
        return _ENLISTS.get(target, "in any Region that has it")
    if order is Order.BUY:
        return "the leftmost card that it may buy" + ", in the most needed Market that has one" * (
            target is Target.NEED
        )
    return (
        "the rightmost card that it can pay for"
        if order is Order.CAPTURE
        else "under Majority, where there is least of it"
    )


def narrate(items: Sequence[Entry], board: schema.Map | None, event: Event) -> str:
    amount, detail = event.amount, event.detail
    source, region = (region_name(board, part) for part in divmod(detail % REGIONS**2, REGIONS))
    construction = Construction(amount % len(Construction)).name.title()
    sentence = _SENTENCES[event.kind].format(
        item=items[event.item].name,
        text=items[event.item].text,
        amount=amount,
        detail=detail,
        number=amount + 1,
        degrees=90 * amount,
        company=f" and {amount}" * bool(amount),
        ordinal=detail + 1,
        source=source,
        region=region,
        late=", late" * bool(detail),
        resource=RESOURCE_NAMES[amount % len(RESOURCE_NAMES)],
        gained=RESOURCE_NAMES[detail % len(RESOURCE_NAMES)],
        construction=construction + f" to {region}" * (source != region),
        face=Primitive(detail % BOOSTS).name.title(),
        order=f"{words(Order(amount % len(Order)))} {words(Target(detail % 16 % len(Target)))}",
        clause=_clause(Order(amount), Target(detail % 16), detail >> 4)
        if event.kind is EventKind.FOLLOWS
        else "",
        colour=Outpost(amount % len(Outpost)).name.lower(),
        module=MODULES[detail % len(MODULES)],
        bin="Recycle Bin" if amount else "box",
        sign="increases" if amount > 0 else "reduces",
        market=Market(detail % len(Market)).name.lower(),
    )
    return f"Seat {event.seat} {sentence}." if event.seat >= 0 else f"{sentence}."


def _actions() -> tuple[Action, ...]:
    faces = [Primitive(face).name.lower() for face in range(BOOSTS)]
    colours = ["", *(f"{colour.name.title()} " for colour in Colour if colour)]
    groups: dict[int, list[Action]] = {
        0: [Action(f"Region {region}", ("region",)) for region in range(REGIONS)],
        BLOCK + Play.CARD: [Action(f"card {place}", ("card",)) for place in range(HAND)],
        BLOCK + Play.EFFECT: [Action(c + face.title(), (face,)) for face in faces[:-1] for c in colours],
        BLOCK + Play.OTHER: [Action(name.title(), (name,)) for name in ("build", "buy", "kill", "drone")],
        BLOCK + Play.SPECIAL: [Action(f"effect {n} of the card", ("effect",)) for n in range(MAX_EFFECTS)],
        BLOCK + Play.BOOST: [Action(f"spend a Candy Boost: {face.title()}", ("boost",)) for face in faces],
        BLOCK + Play.FACE_DOWN: [
            Action("play a card face down", ("buy",)),
            Action("send a second Scrapper", ("drone",)),
            Action("done", ("pass",)),
            *(Action(f"Ahab's card {place}", ("card", "ahab")) for place in range(AHAB_ROW)),
            Action("Loot the Citadel", ("loot",)),
        ],
        2 * BLOCK + Pick.RIVAL: [Action("one's own", ("rival",))],
        2 * BLOCK + Pick.FROM_SUPPLY: [Action("Technology, from the supply", ("resource",))],
        2 * BLOCK + Pick.OPTION: [Action(f"option {n}", ("option",)) for n in range(MAX_OPTIONS)],
        3 * BLOCK + Group.SCRAPPERS: [Action("nobody else", ("group",))],
        3 * BLOCK + Group.FIGURE: [Action(f"figure {n}", ("figure",)) for n in range(MAX_FIGURES)],
        2 * BLOCK + Pick.SLOT: [Action(f"Market slot {n}", ("slot",)) for n in range(MAX_MARKETS * SLOTS)],
        2 * BLOCK + Pick.MISSION: [Action(f"Mission {n}", ("mission",)) for n in range(MISSIONS_LAID)],
        2 * BLOCK + Pick.RIVAL + 1: [Action(f"the rival {n} seats on", ("rival",)) for n in range(1, SEATS)],
        2 * BLOCK + Pick.RESOURCE: [Action(name, ("resource",)) for name in RESOURCE_NAMES],
        2 * BLOCK + Pick.CONSTRUCTION: [
            Action(kind.name.title(), ("construction",)) for kind in Construction
        ],
        3 * BLOCK + Group.SCRAPPERS + 1: [Action(f"{n} Scrappers", ("group",)) for n in range(1, 16)],
        3 * BLOCK + Group.WITH_LEADER: [
            Action(f"the Leader and {n} Scrappers", ("group",)) for n in range(16)
        ],
        3 * BLOCK + Group.DRONE: [Action(f"Drone {n}", ("drone",)) for n in range(MAX_DRONES)],
    }
    named = {first + index: action for first, group in groups.items() for index, action in enumerate(group)}
    return tuple(named.get(number, Action("unused")) for number in range(ACTIONS))


ACTION_NAMES = _actions()
